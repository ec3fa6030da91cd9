// Prints what a step of swarm costs with a max_rewind and a recording, over the same with a recording alone.
#include <fmt/core.h>

#include <algorithm>

#include <tactus/harness.hpp>

#include "scratch_folder.hpp"
#include "session/client_internals.hpp"
#include "swarm.hpp"

namespace tactus::testing {
namespace {

using namespace std::chrono_literals;

constexpr int rounds = 7;

// Of all that the server does, the recording's compression included. The one player sees little and decodes nothing.
double microseconds_a_step(int entities, Duration max_rewind) {
  auto game = GameType::of<swarm::Swarm>();
  game.schema.max_rewind = max_rewind;
  const ScratchFolder folder;
  Harness harness{game,
                  {.server = {.game_options = {{"wanderers", std::to_string(entities * 3 / 10)},
                                               {"resting", std::to_string(entities * 7 / 10)},
                                               {"view_m", "10"}},
                              .record = folder.path()}}};
  auto& player = harness.join({.display_hz = 0});
  harness.run_for(1s);
  skip_records(player.client());
  const auto began = Clock::now();
  harness.run_for(20s);
  const auto seconds = to_seconds(Clock::now() - began);
  if (harness.rooms().empty()) throw std::runtime_error{"the room has closed"};
  return 1e6 * seconds / (20 * 60);
}

std::string spread(std::vector<double> values, int digits) {
  std::ranges::sort(values);
  return fmt::format("{1:.{0}f} ({2:.{0}f}–{3:.{0}f})", digits, values[values.size() / 2], values.front(),
                     values.back());
}

void measure(int entities) {
  std::vector<double> alone;
  std::vector<double> both;
  std::vector<double> ratios;
  for (int round = 0; round < rounds; ++round) {
    alone.push_back(microseconds_a_step(entities, {}));
    both.push_back(microseconds_a_step(entities, 500ms));
    ratios.push_back(both.back() / alone.back());
  }
  fmt::print("| {} | {} | {} | {} |\n", entities, spread(alone, 0), spread(both, 0), spread(ratios, 2));
}

}  // namespace
}  // namespace tactus::testing

int main() try {
  fmt::print("\n| Entities | Recording, µs a step | With a max_rewind of 500 ms | Ratio |\n|---|---|---|---|\n");
  for (const int entities : {1000, 10'000}) tactus::testing::measure(entities);
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fputs(error.what(), stderr));
  return 1;
}
