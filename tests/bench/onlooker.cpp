// Plays swarm for some seconds at 60 Hz, and prints how many avatars it has seen move.
// Usage: onlooker_bench ADDRESS SECONDS
#include <fmt/core.h>

#include <map>
#include <set>
#include <span>
#include <thread>

#include <tactus/client.hpp>

#include "swarm.hpp"

int main(int argc, char** argv) try {
  using namespace std::chrono_literals;
  const std::span arguments{argv, static_cast<std::size_t>(argc)};
  if (arguments.size() != 3) throw std::invalid_argument{"usage: onlooker_bench ADDRESS SECONDS"};
  tactus::Client client{{.server = arguments[1]}};
  client.set_input({.axes = {1, 1}});

  constexpr auto period = tactus::Duration{1s} / 60;
  std::map<std::uint32_t, std::pair<double, double>> first_places;
  std::set<std::uint32_t> moved;
  const auto end = tactus::Clock::now() + std::chrono::seconds{std::stoi(arguments[2])};
  for (auto next = tactus::Clock::now(); next < end; std::this_thread::sleep_until(next += period)) {
    for (const auto& entity : client.frame(next + period).entities()) {
      const std::pair place{entity.number(swarm::x), entity.number(swarm::y)};
      if (entity.kind == swarm::avatar && first_places.emplace(entity.id.index, place).first->second != place)
        moved.insert(entity.id.index);
    }
  }
  fmt::print("{}\n", moved.size());
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fputs(error.what(), stderr));
  return 1;
}
