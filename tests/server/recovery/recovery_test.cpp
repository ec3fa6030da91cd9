#include <tactus/save.hpp>

#include "arena.hpp"
#include "farm_fixture.hpp"
#include "hockey.hpp"
#include "recording/checkpoint.hpp"
#include "saves/image_keeper.hpp"

namespace tactus::testing {
namespace {

struct CrashRecovery : FarmFixture {
  CrashRecovery() : FarmFixture{EmptyRooms::close} {
    options.server.recover = true;
    options.server.log = [this](const LogEntry& entry) { logged.push_back(entry.message); };
  }
  void SetUp() override { start(GameType::of<WatchfulFarm>()); }

  void crash(Duration down = 1s) {
    harness->restart_server();
    harness->stall_server(down);
    harness->run_for(down);
  }
  void expect_back(HarnessPlayer& player, std::uint64_t recoveries = 1, Duration within = 2s) {
    EXPECT_TRUE(harness->run_until([&] { return player.client().stats().recoveries == recoveries; }, within))
        << name_of(player.client().ending().reason);
    EXPECT_EQ(player.client().state(), ClientState::playing);
  }
  [[nodiscard]] double recoveries(const char* outcome) const {
    return harness->metrics().value("tactus_room_recoveries_total", outcome);
  }

  std::vector<std::string> logged;
};
INSTANTIATE_TEST_SUITE_P(InEachMode, CrashRecovery, ::testing::Values(Mode::snapshot, Mode::lockstep), name_of_mode);

TEST_P(CrashRecovery, GoesOnWithTheSameMatchSeatsAndSpectatorsAndBooksTheGapAsPaused) {
  auto& ada = enter("ada");
  auto& bo = enter("bo");
  auto& cy = join_and_play(*harness, with_token({.player = "cy", .room = "home", .spectator = true}));
  const auto* match = bo.client().match();
  harness->run_for(7s);
  const auto tick = harness->rooms().at(0).tick;
  const auto match_id = harness->open_room("home").get().match_id;

  crash(5s);
  EXPECT_NEAR(static_cast<double>(harness->rooms().at(0).tick), static_cast<double>(tick) - 7, 9);
  EXPECT_NEAR(static_cast<double>(harness->rooms()[0].ledger.paused), 5 * 60 + 8, 9);
  for (auto* player : {&ada, &bo, &cy}) expect_back(*player, 1, 1500ms);
  harness->run_for(40s);

  EXPECT_THAT(farm().log, ElementsAre("+ada", "+bo", "recovered"));
  EXPECT_EQ(std::pair(bo.client().match(), match->player), std::pair(match, PlayerId{1}));
  EXPECT_EQ(std::pair(harness->rooms()[0].players, harness->rooms()[0].spectators),
            std::pair(std::size_t{2}, std::size_t{1}));
  EXPECT_EQ(recoveries("caught_up"), 1);
  expect_balance(harness->metrics());
  order("end");
  EXPECT_EQ(run_until_closed(*harness, ada).text, "harvested");
  EXPECT_EQ(std::pair(closed.size(), closed.at(0).match_id), std::pair(std::size_t{1}, match_id));
  expect_recordings_to_replay(2);
}

TEST_P(CrashRecovery, GivesTheGameEveryCommandOnceHoweverOftenItCrashes) {
  auto& ada = enter("ada");
  std::vector<std::string> said{"+ada"};
  for (int crashes = 0; crashes < 30; ++crashes) {
    // Some come before the client is back from the last.
    for (int count = 0; count < 3 * (crashes % 10) + 1; ++count) {
      ASSERT_EQ(ada.client().send_command(said.emplace_back(std::to_string(said.size()))), SendResult::queued);
      harness->run_for(70ms);
    }
    harness->restart_server();
  }
  harness->run_for(6s);
  auto heard = farm().log;
  std::erase(heard, "recovered");
  EXPECT_EQ(heard, said);
  const auto stats = ada.client().stats();
  EXPECT_EQ(std::pair(stats.commands_sent, stats.commands_confirmed), std::pair(said.size() - 1, said.size() - 1));
  EXPECT_GT(stats.recoveries, 5U);
  EXPECT_EQ(stats.desyncs, 0U);
}

TEST_P(CrashRecovery, KeepsAnsweredMessagesAndUnfinishedJobsAndRepeatsNoPost) {
  enter("ada");
  harness->run_for(1s);
  ASSERT_EQ(order("plough, post, loot and pause"), BackendStatus::done);
  crash();
  harness->run_for(3s);
  EXPECT_EQ(order("plough, post, loot and pause"), BackendStatus::already_done);
  ASSERT_EQ(order("post and end"), BackendStatus::done);
  harness->run_for(1s);

  ASSERT_EQ(posts.size(), 2U);
  EXPECT_EQ(posts[1].number, ImageKeeper::post_number_gap + 2);
  EXPECT_EQ(closed.at(0).private_result, "plough, post, loot and pause");
  EXPECT_LT(closed[0].ledger.run, 6) << "it is still paused";
  crash();
  EXPECT_TRUE(harness->rooms().empty());
  EXPECT_EQ(closed.size(), 1U);
}

TEST_P(CrashRecovery, SeatsThePlayersOfAPausedRoomSoThatTheyCanGoOn) {
  auto& ada = enter("ada");
  ASSERT_EQ(order("pause"), BackendStatus::done);
  crash();
  expect_back(ada);
  ASSERT_EQ(ada.client().send_command("end"), SendResult::queued);
  EXPECT_EQ(run_until_closed(*harness, ada).reason, Reason::match_over);
}

TEST_P(CrashRecovery, KeepsTheCheckpointOfALastingRoomWhoseGameThrows) {
  options.server.empty_rooms = EmptyRooms::sleep;
  start(game);
  enter("ada");
  order("throw");
  harness->run_for(1s);
  EXPECT_THAT(load<Farm>(harness->saves().at(closed.at(0).match_id + "-crashed")).game->log, ElementsAre("+ada"));
}

TEST_P(CrashRecovery, BarsASleepingRoomThatCrashesTheServerAsItWakesAndKeepsItsImage) {
  options.server.empty_rooms = EmptyRooms::sleep;
  start(game);
  enter("ada").client().leave();
  harness->run_for(1s);
  for (int count = 0; count < 2; ++count) harness->crash_server("home");
  EXPECT_THAT(run_until_closed(*harness, knock("ada", "home")).text, HasSubstr("keeps crashing"));
  harness->run_for(11min);
  harness->restart_server();
  enter("ada");
  EXPECT_EQ(farm().log.size(), 3U);
}

TEST_P(CrashRecovery, KeepsAClientThatTriedTwiceWhileAnotherRoomWasCatchingUp) {
  options.tick_threads = 1;
  start(game);
  for (const char* room : {"a", "b", "c"}) ASSERT_TRUE(harness->open_room(room).get().ok());
  auto& ada = enter("ada");
  harness->run_for(3s);
  harness->restart_server();
  harness->set_step_cost(8ms);
  harness->run_for(1s);
  harness->set_step_cost(0ms);
  expect_back(ada, 1, 10s);
}

TEST_P(CrashRecovery, FindsAServerThatWasDownForLongerThanTheClientsTimeout) {
  auto& ada = enter("ada");
  crash(25s);
  EXPECT_EQ(ada.client().state(), ClientState::reconnecting);
  expect_back(ada, 1, 3s);
}

TEST_P(CrashRecovery, DisturbsNoConnectionThatWasOnlySilent) {
  auto& ada = enter("ada");
  harness->stall_server(3s);
  harness->run_for(2s);
  EXPECT_EQ(ada.client().state(), ClientState::playing);
  for (const auto outage : {2s, 17s}) {
    ada.set_link(dead_link());
    harness->run_for(outage);
    ada.set_link(Link::wifi());
    harness->run_for(3s);
    EXPECT_EQ(ada.client().stats().resumes, outage > 15s ? 1U : 0U);
  }
  EXPECT_EQ(std::pair(ada.client().state(), ada.client().stats().recoveries),
            std::pair(ClientState::playing, std::uint64_t{0}));
}

TEST_P(CrashRecovery, HoldsASeatInAnAutomaticRoomForANewJoinAndThenGivesItUp) {
  options.server.room_size = 2;
  start(game);
  auto& ada = enter("ada", "");
  auto& bo = enter("bo", "");
  for (auto* player : {&ada, &bo}) player->set_link(dead_link());
  crash();
  EXPECT_EQ(enter("cy", "").client().match()->room, "auto-2");
  const auto* again = enter("bo", "").client().match();
  EXPECT_EQ(std::pair(again->room, again->player), std::pair(std::string{"auto-1"}, PlayerId{1}));
  bo.set_link(Link::lan());
  EXPECT_EQ(run_until_closed(*harness, bo).reason, Reason::replaced);

  harness->run_for(30s);
  EXPECT_THAT(farm("auto-1").log, ElementsAre("+ada", "+bo", "recovered", "ada away", "ada timed_out"));
  EXPECT_EQ(enter("di", "").client().match()->room, "auto-1");
}

TEST_P(CrashRecovery, TellsThoseWhoComeBackLateWhatBecameOfTheirPlaces) {
  const auto watch = [this](const char* name) -> HarnessPlayer& {
    return join_and_play(*harness, with_token({.player = name, .room = "home", .spectator = true}));
  };
  const auto expect_told = [this](HarnessPlayer& player, Reason reason) {
    player.set_link(Link::lan());
    EXPECT_EQ(name_of(run_until_closed(*harness, player).reason), name_of(reason));
  };
  const std::array kicked{&enter("ada"), &watch("bo")};
  const std::array replaced{&enter("cy"), &watch("di")};
  const std::array too_late{&enter("ed"), &watch("flo")};
  harness->run_for(1s);
  for (const auto& pair : {kicked, replaced, too_late}) {
    for (auto* player : pair) player->set_link(dead_link());
  }
  crash();

  for (const auto* name : {"ada", "bo"}) harness->kick("home", name);
  enter("cy");
  watch("di");
  for (auto* player : kicked) expect_told(*player, Reason::kicked);
  for (auto* player : replaced) expect_told(*player, Reason::replaced);
  order("end");
  for (auto* player : too_late) expect_told(*player, Reason::match_over);
}

TEST_P(CrashRecovery, EndsTheAwaitedSeatOfAnAccountThatMayHaveOnlyOneAndJoinsElsewhere) {
  options.server.one_seat_per_player = true;
  start(game);
  auto& older = enter("ada");
  enter("bo");
  older.set_link(dead_link());
  crash();
  auto& newer = enter("ada", "away");
  older.set_link(Link::lan());
  EXPECT_EQ(name_of(run_until_closed(*harness, older).reason), "replaced");
  EXPECT_EQ(newer.client().state(), ClientState::playing);
  EXPECT_THAT(farm().log, ::testing::Contains("ada replaced"));
}

TEST_P(CrashRecovery, TellsPlayersOfOneNameApartOnAnOpenServer) {
  options.server.keys.clear();
  start(game);
  auto& first = enter("twin");
  auto& second = enter("twin");
  first.set_link(dead_link());
  crash();
  expect_back(second);
  first.set_link(Link::lan());
  expect_back(first);
  EXPECT_EQ(harness->rooms().at(0).players, 2U);
}

TEST_P(CrashRecovery, GivesANewcomerOnAnOpenServerNoSeatOfANamesakeWhoCanComeBack) {
  options.server.keys.clear();
  for (const auto* room : {"home", ""}) {
    start(game);
    auto& first = enter("twin", room);
    first.set_link(dead_link());
    crash();
    EXPECT_EQ(enter("twin", room).client().match()->player, 1);
    first.set_link(Link::lan());
    expect_back(first);
    EXPECT_EQ(harness->rooms().at(0).players, 2U);
  }
}

TEST_P(CrashRecovery, SetsAsideARoomThatCrashesTheServerTwiceAndRecoversTheOthers) {
  auto& ada = enter("ada");
  auto& bo = enter("bo", "other");
  ASSERT_EQ(order("loot"), BackendStatus::done);
  harness->crash_server("home");
  expect_back(ada);
  expect_back(bo);
  harness->run_for(1s);
  harness->crash_server("home");
  expect_back(bo, 2);
  harness->run_for(1s);

  EXPECT_EQ(ada.client().ending().reason, Reason::timed_out);
  EXPECT_EQ(std::pair(closed.at(0).reason, closed[0].private_result),
            std::pair(Reason::room_crashed, std::string{"loot"}));
  EXPECT_THAT(closed[0].error, HasSubstr("crashed the server twice"));
  EXPECT_EQ(recoveries("set_aside"), 1);
  EXPECT_FALSE(decode_checkpoint(as_bytes(harness->saves().at(closed[0].match_id + "-crashed"))).stretches.empty());
  EXPECT_EQ(run_until_closed(*harness, knock("ada", "home")).reason, Reason::already_ended);
  crash();
  EXPECT_EQ(closed.size(), 1U);
}

TEST_P(CrashRecovery, LeavesARoomThatFellAsleepAsleepAndTakesOneThatWokeFromItsCheckpoint) {
  options.server.empty_rooms = EmptyRooms::sleep;
  start(game);
  enter("ada").client().leave();
  harness->run_for(1s);
  crash();
  EXPECT_TRUE(harness->rooms().empty());
  auto& bo = enter("bo");
  crash();
  expect_back(bo);
  EXPECT_THAT(farm().log, ElementsAre("+ada", "ada left", "+bo", "recovered"));
  order("end");
  harness->run_for(1s);
  EXPECT_TRUE(harness->sleeping_rooms().empty());
}

// Its steps depend on something that is no part of its state.
struct Fickle final : Farm {
  using Farm::Farm;
  void step(Tick& tick) override {
    static std::int64_t calls = 0;
    steps = ++calls;
    Farm::step(tick);
  }
};

struct SnapshotRecovery : CrashRecovery {};
INSTANTIATE_TEST_SUITE_P(Of, SnapshotRecovery, ::testing::Values(Mode::snapshot), name_of_mode);

TEST_P(SnapshotRecovery, AGameThatIsNotDeterministicGoesBackToItsImageAndIsToldAllAgain) {
  start(GameType::of<Fickle>());
  auto& ada = enter("ada");
  harness->run_for(6s);
  ASSERT_EQ(order("sow"), BackendStatus::done);
  ASSERT_EQ(ada.client().send_command("water"), SendResult::queued);
  auto& late = enter("bo");
  harness->run_for(1s);
  crash();
  EXPECT_NEAR(static_cast<double>(harness->rooms().at(0).tick), 302, 3);
  expect_back(ada);
  harness->run_for(1s);

  EXPECT_THAT(farm().log, ElementsAre("+ada", "sow", "water"));
  EXPECT_EQ(order("sow"), BackendStatus::already_done);
  EXPECT_EQ(late.client().ending().reason, Reason::timed_out);
  EXPECT_EQ(recoveries("from_image"), 1);
  EXPECT_THAT(logged, ::testing::Contains("room recovered without its frames"));
}

TEST_P(SnapshotRecovery, LosesNoAnsweredMessageToASecondCrashWhileItGivesThemAgain) {
  start(GameType::of<Fickle>());
  ASSERT_TRUE(harness->open_room("home").get().ok());
  harness->run_for(100ms);
  for (int count = 0; count < 100; ++count) ASSERT_EQ(order(std::to_string(count)), BackendStatus::done);
  for (int crashes = 0; crashes < 3; ++crashes) {
    harness->restart_server();
    harness->run_for(50ms);
  }
  harness->run_for(1s);
  EXPECT_EQ(farm().log.size(), 100U);
}

TEST(CrashRecoveryOfSamples, HasEveryBotPlayingAgainWithinTwoSecondsOnWifi) {
  for (const auto& [game, mode] :
       {std::pair{GameType::of<arena::Arena>(), Mode::snapshot}, {GameType::of<hockey::Hockey>(), Mode::lockstep}}) {
    Harness harness{game, {.server = {.mode = mode, .room_size = 4, .recover = true}}};
    std::vector<HarnessPlayer*> bots;
    for (const auto rollback : {0ms, 0ms, 400ms, 400ms})
      bots.push_back(&harness.join({.client = {.network_thread = bots.size() % 2 == 0, .max_rollback = rollback},
                                    .link = Link::wifi(),
                                    .bot = true}));
    harness.run_for(9s);
    harness.restart_server();
    harness.run_for(2s);
    for (auto* bot : bots) EXPECT_EQ(bot->client().stats().recoveries, 1U) << game.name;
    harness.run_for(10s);
    EXPECT_EQ(harness.metrics().value("tactus_room_recoveries_total", "caught_up"), 1);
    EXPECT_EQ(harness.metrics().value("tactus_clients"), 4);
    EXPECT_EQ(harness.metrics().value("tactus_desyncs_total"), 0);
  }
}

}  // namespace
}  // namespace tactus::testing
