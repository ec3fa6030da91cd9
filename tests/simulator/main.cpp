// Usage: simulator FIRST_SEED COUNT
#include <fmt/core.h>

#include <exception>

#include "scenario.hpp"
#include "util/text.hpp"

int main(int argc, char** argv) {
  const auto first = argc == 3 ? tactus::parse_number<std::uint64_t>(argv[1]) : std::nullopt;
  const auto count = argc == 3 ? tactus::parse_number<std::uint64_t>(argv[2]) : std::nullopt;
  if (!first || !count) {
    fmt::print(stderr, "usage: simulator FIRST_SEED COUNT\n");
    return 2;
  }

  tactus::simulator::Coverage coverage;
  std::uint64_t failures = 0;
  for (auto seed = *first; seed - *first < *count; ++seed) {
    try {
      (seed % 3 == 0 ? tactus::simulator::run_hand_overs : tactus::simulator::run_one_server)(seed, coverage);
    } catch (const std::exception& error) {
      ++failures;
      fmt::print(stderr, "seed {0} failed: {1}. Repeat it with `simulator {0} 1`.\n", seed, error.what());
    }
  }
  fmt::print(
      "{} of {} seeds passed: {} faults, {} visitors of whom {} stayed and recovered, {} resumes, "
      "{} returns from away, {} takeovers, {} rollbacks, {} moves, {} loaded rooms, {} recoveries, {} ended on several "
      "threads, {} hand-overs, {} that failed, {} faults while a room was stopped for one\n",
      *count - failures, *count, coverage.faults, coverage.visitors, coverage.recovered, coverage.resumes,
      coverage.absences, coverage.takeovers, coverage.rollbacks, coverage.moves, coverage.loaded_rooms,
      coverage.recoveries, coverage.spread_out, coverage.hand_overs, coverage.failed_hand_overs,
      coverage.interrupted_hand_overs);
  return failures == 0 ? 0 : 1;
}
