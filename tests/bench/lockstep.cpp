// Prints the tables of rollback and of large states. Usage: lockstep_bench rollback|state
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "rollback_drills.hpp"
#include "skirmish.hpp"
#include "wired_rollback.hpp"

namespace tactus::testing {
namespace {

using namespace std::chrono_literals;

constexpr int rounds = 9;

template <class Work>
double seconds_of(Work work) {
  const auto began = Clock::now();
  work();
  return to_seconds(Clock::now() - began);
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

std::string with_range(const std::vector<double>& values, int digits) {
  return fmt::format("{1:.{0}f} ({2:.{0}f}–{3:.{0}f})", digits, median_of(values), std::ranges::min(values),
                     std::ranges::max(values));
}

void print_duels() {
  fmt::print(
      "\n| Link | max_rollback | Press on screen, median (p99) | Heats split | Presses undone | Events twice "
      "| Desyncs | Judder p99 |\n|---|---|---|---|---|---|---|---|\n");
  for (const auto* link : {"lan", "broadband", "wifi", "bad"}) {
    for (const auto max_rollback : {0ms, 400ms}) {
      const auto duel = measure_duel(*Link::named(link), {.max_rollback = max_rollback}, 10min, 1);
      fmt::print("| {} | {} ms | {:.0f} ({:.0f}) ms | {:.1f}% | {:.1f}% | {} of {} | {} | {:.2f}% |\n", link,
                 max_rollback.count(), 1000 * duel.press_to_screen_seconds.at(0.5),
                 1000 * duel.press_to_screen_seconds.at(0.99), 100.0 * duel.split_heats / duel.signals,
                 100.0 * duel.undone / duel.presses, duel.events_twice, duel.events, duel.stats.desyncs,
                 100 * duel.judder.at(0.99));
    }
  }
}

// Ten armies fight. On every sixth tick another player gives an order, which the client could not foresee.
double measure_rollback_cost(std::uint64_t seed) {
  constexpr int depth = 8;
  const auto game = GameType::of<skirmish::Skirmish>();
  const RoomSetup setup{.seed = seed, .room_size = 10, .options = {game.options, {}}};
  WiredRollback client{game, setup, {.max_rollback = 400ms}};
  SimulationCopy bare{game, setup, {}};
  Scene scene{game.schema};
  Random random{seed};
  std::vector<double> ratios;
  double plain_verifying = 0;

  for (InputFrame frame; frame.tick < 1800;) {
    frame.advance(1, 0);
    for (PlayerId player = 0; player < setup.room_size; ++player) {
      frame.inputs.push_back({player});
      if (frame.tick == 1) frame.joins.push_back({player});
    }
    BotTurn turn{static_cast<PlayerId>(1 + random.below(9)), scene, random};
    if (frame.tick % 6 == 0) {
      client.server.publish(scene);
      game.bot(turn);
      frame.commands.push_back({turn.player, turn.commands.at(0)});
    }
    client.seal(frame);

    // All the simulating of a frame that rolls back, less the verified step that every frame has.
    const auto before = client.stats().resimulated_steps;
    const auto verifying = seconds_of([&] { client.run_sealed(); });
    const auto predicting = seconds_of([&] { client.run_ahead(static_cast<double>(frame.tick) + depth - 0.75); });
    if (frame.commands.empty() || frame.tick < 600) {
      plain_verifying = verifying;
      continue;
    }
    if (client.stats().resimulated_steps - before != depth - 1) throw std::logic_error{"a rollback had another depth"};

    auto& copy = bare.restore(client.server);
    InputFrame quiet{.tick = frame.tick, .inputs = frame.inputs};
    const auto steps = seconds_of([&] {
      for (int count = 0; count < depth; ++count) {
        ++quiet.tick;
        copy.step(quiet);
      }
    });
    ratios.push_back((predicting + verifying - plain_verifying) / steps);
  }
  return median_of(ratios);
}

void print_rollback_cost() {
  std::vector<double> ratios;
  for (std::uint64_t seed = 1; seed <= rounds; ++seed) ratios.push_back(measure_rollback_cost(seed));
  fmt::print("\nA rollback of 8 ticks in skirmish, over 8 bare steps: {}\n", with_range(ratios, 2));
}

// The server's whole tick and the client's whole frame, through the harness, against one memcpy of the map.
void print_tick_costs(const char* label, const GameOptions::Values& options) {
  Harness harness{GameType::of<LargeWorld>(), {.server = {.mode = Mode::lockstep, .game_options = options}}};
  auto& player = harness.join({.link = fast_link()});
  if (!harness.run_until([&] { return player.client().state() == ClientState::playing; }))
    throw std::runtime_error{"the client did not join"};
  harness.run_for(1s);
  player.pause(1h);
  const auto& map = harness.game<LargeWorld>()->map;
  auto copy = map;

  std::array<std::vector<double>, 3> by_round;
  for (int round = 0; round < rounds; ++round) {
    std::array<std::vector<double>, 3> seconds;
    for (int tick = 0; tick < 41; ++tick) {
      seconds[0].push_back(seconds_of([&] { harness.run_for(Rate{60}.span_of(1)); }));
      seconds[1].push_back(seconds_of([&] { player.client().frame(harness.now()); }));
      seconds[2].push_back(seconds_of([&] { std::memcpy(copy.data(), map.data(), map.size()); }));
    }
    if (copy != map) throw std::logic_error{"the copy differs"};
    for (std::size_t end = 0; end < 2; ++end) by_round[end].push_back(median_of(seconds[end]) / median_of(seconds[2]));
    by_round[2].push_back(1000 * median_of(seconds[2]));
  }
  fmt::print("| {} | {} | {} | {} ms |\n", label, with_range(by_round[0], 3), with_range(by_round[1], 3),
             with_range(by_round[2], 2));
}

void print_states() {
  fmt::print("\n| A tick of an 8 MB byte vector, in copies of it | Server | Client | A copy |\n|---|---|---|---|\n");
  print_tick_costs("50 bytes change, and the game gives no help", {});
  print_tick_costs("It is marked, and unchanged", {{"changes", "0"}, {"marked", "1"}});

  fmt::print("\n| A late join | Packs to | Link | Seconds |\n|---|---|---|---|\n");
  const auto row = [](std::size_t bytes, int percent, const char* link_name, const Link& link) {
    const auto time = measure_late_join(link, {{"bytes", std::to_string(bytes)},
                                               {"random_percent", std::to_string(percent)},
                                               {"changes", "0"},
                                               {"marked", "1"}});
    fmt::print("| {:.0f} MB | {}% | {} | {:.2f} |\n", static_cast<double>(bytes) / 1e6, percent, link_name,
               to_seconds(time));
  };
  row(8'000'000, 50, "50 Mbit/s", fast_link());
  for (const std::size_t bytes : {10'000'000U, 20'000'000U, 67'000'000U}) row(bytes, 100, "50 Mbit/s", fast_link());
  for (const auto* link : {"broadband", "wifi", "bad"}) row(8'000'000, 50, link, *Link::named(link));
  row(8'000'000, 50, "2 Mbit/s, 100 ms queue", {.latency = 30ms, .bytes_per_second = 250'000, .queue = 100ms});
}

}  // namespace
}  // namespace tactus::testing

int main(int argc, char** argv) try {
  using namespace tactus::testing;
  const std::string_view run = argc == 2 ? argv[1] : "";
  if (run == "rollback") {
    print_duels();
    print_rollback_cost();
  } else if (run == "state") {
    print_states();
  } else {
    throw std::invalid_argument{"usage: lockstep_bench rollback|state\n"};
  }
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fputs(error.what(), stderr));
  return 1;
}
