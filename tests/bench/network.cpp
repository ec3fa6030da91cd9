// Prints the tables of docs/performance.md for recorded, narrow and long links.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <span>

#include "network_drills.hpp"

namespace tactus::testing {
namespace {

using namespace std::chrono_literals;

constexpr std::array modes{Mode::snapshot, Mode::lockstep};

const char* name_of(Mode mode) { return mode == Mode::snapshot ? "snapshot" : "lockstep"; }

void print_playout(const std::string& name, const Link& link) {
  for (const auto mode : modes) {
    const auto [own, fixed] = measure_playout({.link = link, .mode = mode}, 10min);
    fmt::print("| {} | {} | {:.0f} ms, {:.2f}% | {:.0f} ms, {:.2f}% | {:.2f} | {:.2f}% |\n", name, name_of(mode),
               1000 * own.age, 100 * own.starved, 1000 * fixed.age, 100 * fixed.starved, own.cost() / fixed.cost(),
               100 * own.uneven);
  }
}

// The worst of each figure.
Narrowing measure_behind_each_queue(Mode mode, double kilobits) {
  Narrowing worst{.used_share = 1};
  for (const Duration queue : {500ms, 1000ms, 2000ms, 3000ms, 4000ms}) {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
      const auto seen = measure_narrowing(mode, kilobits, queue, seed);
      for (const auto age : {&Narrowing::narrow_age, &Narrowing::worst_second, &Narrowing::age_after})
        worst.*age = std::max(worst.*age, seen.*age);
      worst.used_share = std::min(worst.used_share, seen.used_share);
    }
  }
  return worst;
}

void print_narrowing() {
  fmt::print(
      "\n| Link | Mode | Older by | In the worst second | 10 s after widening | Link used "
      "|\n|---|---|---|---|---|---|\n");
  for (const double kilobits : {48, 64, 128, 256}) {
    for (const auto mode : modes) {
      const auto seen = measure_behind_each_queue(mode, kilobits);
      fmt::print("| {} kbit/s | {} | {:.0f} ms | {:.0f} ms | {:.0f} ms | {:.0f}% |\n", kilobits, name_of(mode),
                 1000 * seen.narrow_age, 1000 * seen.worst_second, 1000 * seen.age_after, 100 * seen.used_share);
    }
  }
}

void print_holds() {
  double worst = -1;
  for (const auto mode : modes) {
    for (const auto hold : {200ms, 250ms, 300ms}) {
      for (const int holds : {2, 3, 5}) worst = std::max(worst, measure_age_after_holds(mode, hold, holds));
    }
  }
  fmt::print("\n10 s after 2 to 5 holds of 200 to 300 ms, the picture is at most {:.1f} ms older\n", 1000 * worst);
}

void print_bytes() {
  fmt::print("\n| Link | Down |\n|---|---|\n| wifi | {:.2f} kB/s |\n",
             measure_down_bytes_per_second({Link::wifi()}) / 1000);
  for (const auto round_trip : {50ms, 500ms, 600ms, 1000ms, 2000ms}) {
    fmt::print("| A round trip of {} ms | {:.2f} kB/s |\n", round_trip.count(),
               measure_down_bytes_per_second({{.latency = round_trip / 2}}) / 1000);
  }
}

}  // namespace
}  // namespace tactus::testing

// Takes the stems of recorded links.
int main(int argc, char** argv) {
  using namespace tactus::testing;
  fmt::print(
      "\n| Link | Mode | Age and starved frames | With the best fixed delay | Cost over that | Uneven frames "
      "|\n|---|---|---|---|---|---|\n");
  for (const std::filesystem::path stem : std::span{argv + 1, argv + argc}) {
    const auto trace = tactus::LinkTrace::read(stem);
    print_playout(stem.filename(), {.latency = 20ms, .trace = &trace});
  }
  print_playout("cellular", tactus::Link::cellular());
  print_narrowing();
  print_holds();
  print_bytes();
}
