#include "play.hpp"
#include "rollback_drills.hpp"
#include "sim/simulation_copy.hpp"

namespace tactus::testing {
namespace {

GameOptions::Values still_map(std::size_t bytes, int random_percent = 100) {
  return {{"bytes", std::to_string(bytes)},
          {"random_percent", std::to_string(random_percent)},
          {"changes", "0"},
          {"marked", "1"}};
}

TEST(ALargeState, ArrivesAtNearlyTheSpeedOfItsLink) {
  EXPECT_LT(measure_late_join(fast_link(), still_map(8'000'000, 50)), 1500ms);
  EXPECT_LT(measure_late_join({.latency = 30ms, .bytes_per_second = 100'000}, still_map(500'000)), 7s);
  EXPECT_LT(
      measure_late_join({.latency = 20ms, .loss = 0.25, .duplication = 0.1, .corruption = 0.02}, still_map(500'000)),
      10s);
}

struct LargeStates : ::testing::Test {
  void start(const GameOptions::Values& options) {
    harness.emplace(GameType::of<LargeWorld>(),
                    HarnessOptions{.server = {.mode = Mode::lockstep, .game_options = options}});
  }

  std::optional<Harness> harness;
};

TEST_F(LargeStates, GoOnAfterAnOutageAndAResume) {
  start(still_map(3'000'000));
  auto& player = harness->join({.client = {.timeout = 2s}, .link = fast_link()});
  ASSERT_TRUE(harness->run_until([&] { return player.client().join_progress() > 0.3; }));
  player.set_link(dead_link());
  harness->run_for(4s);
  player.set_link(fast_link());

  ASSERT_TRUE(harness->run_until([&] { return player.client().state() == ClientState::playing; }, 4s));
  EXPECT_EQ(player.client().stats().resumes, 1U);
  EXPECT_EQ(player.client().game<LargeWorld>()->map, harness->game<LargeWorld>()->map);
}

TEST_F(LargeStates, AreRepairedBesidePlayWithoutFillingTheQueue) {
  start({{"bytes", "600000"}, {"random_percent", "100"}, {"changes", "0"}});
  Watcher watcher;
  auto& player = join_and_play(
      *harness, {.link = {.latency = 20ms, .bytes_per_second = 200'000, .queue = 2s}, .on_frame = watcher.on_frame()});
  harness->run_for(3s);
  player.corrupt_state();
  Duration longest{};
  ASSERT_TRUE(harness->run_until(
      [&] {
        longest = std::max(longest, player.client().stats().round_trip);
        return player.client().stats().repairs == 1;
      },
      5s));
  EXPECT_LT(longest, 250ms);
  EXPECT_LT(player.client().stats().round_trip, 130ms);
  EXPECT_LT(watcher.seen.starved_share(), 0.2);
}

TEST_F(LargeStates, AreCaughtUpInShortCallsWhenTheirStepsAreDear) {
  start(still_map(6'000'000));
  auto& player = harness->join({.link = fast_link()});
  player.set_step_cost(3ms);
  int calls = 0;
  ASSERT_TRUE(harness->run_until(
      [&, progress = 0.0]() mutable {
        calls += std::exchange(progress, player.client().join_progress()) == 0.9 ? 1 : 0;
        return player.client().state() == ClientState::playing;
      },
      4s));
  EXPECT_GT(calls, 30);
}

TEST(APartWithARevision, IsHashedAndRolledBackOnlyWhenItHasChanged) {
  const auto game = GameType::of<LargeWorld>();
  const RoomSetup setup{.room_size = 1, .options = {game.options, still_map(100'000)}};
  Simulation verified{game, setup, {}, 0};
  SimulationCopy copy{game, setup, {}};
  const auto world = [](const Simulation& one) -> auto& { return dynamic_cast<const LargeWorld&>(one.game()); };
  const auto step = [](Simulation& one, std::uint8_t digs) {
    one.step({.tick = one.tick() + 1, .inputs = {{.presses = {digs}}}});
  };
  const auto expect_after_ten_ticks = [&](int saves, int loads) {
    for (int count = 0; count < 10; ++count) {
      step(verified, 0);
      static_cast<void>(verified.digest());
      EXPECT_EQ(world(copy.restore(verified)).map, world(verified).map);
    }
    EXPECT_EQ(world(verified).map_saves, saves);
    EXPECT_EQ(world(*copy.get()).map_loads, loads);
  };

  expect_after_ten_ticks(2, 1);  // once for the digest, and once for the copy
  step(*copy.get(), 1);
  expect_after_ten_ticks(2, 2);
  step(verified, 1);
  step(*copy.get(), 2);
  expect_after_ten_ticks(4, 3);
  EXPECT_EQ(verified.digest().whole, digest_of(verified.save()).whole);
}

}  // namespace
}  // namespace tactus::testing
