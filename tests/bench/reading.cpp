// Reads frames of swarm from C++, as tests/dotnet/checks/Reading.cs does from C#. It prints the median microseconds of
// a frame with its reading, and of the reading alone.
// Usage: reading_bench HOST:PORT
#include <fmt/core.h>

#include <thread>

#include <tactus/client.hpp>

#include "bots/quantiles.hpp"

namespace {

struct Body {
  tactus::EntityId id;
  int owner = 0;
  int teleports = 0;
  double x = 0;
  double y = 0;
  double heading = 0;
};

}  // namespace

int main(int count, char** arguments) try {
  using namespace tactus;
  if (count != 2) throw std::invalid_argument{"usage: reading_bench HOST:PORT"};
  Client client{{.server = arguments[1]}};
  std::array<std::vector<Body>, 3> kinds;
  Quantiles whole;
  Quantiles reading;
  for (int number = -180; number < 300; ++number) {
    std::this_thread::sleep_for(std::chrono::milliseconds{16});
    const auto began = Clock::now();
    const auto& frame = client.frame(began);
    const auto made = Clock::now();
    for (auto& bodies : kinds) bodies.clear();
    for (const auto& one : frame.entities())
      kinds[one.kind].push_back(
          {one.id, one.owner ? *one.owner : -1, one.teleports, one.number(0), one.number(1), one.number(2)});
    const auto ended = Clock::now();
    if (number < 0) continue;
    if (kinds[0].empty()) throw std::runtime_error{"a frame lacks entities"};
    whole.add(to_seconds(ended - began));
    reading.add(to_seconds(ended - made));
  }
  fmt::print("{} {}\n", 1e6 * whole.at(0.5), 1e6 * reading.at(0.5));
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fputs(error.what(), stderr));
  return 1;
}
