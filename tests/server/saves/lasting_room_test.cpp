#include <tactus/save.hpp>

#include "farm_fixture.hpp"
#include "saves/image_keeper.hpp"

namespace tactus::testing {
namespace {

struct SleepingRoom : FarmFixture {
  SleepingRoom() : FarmFixture{EmptyRooms::sleep} {}

  void leave_to_sleep(HarnessPlayer& player) {
    player.client().leave();
    ASSERT_TRUE(harness->run_until([&] { return harness->rooms().empty(); }));
    ASSERT_TRUE(harness->sleeping_rooms().contains("home"));
  }
};
INSTANTIATE_TEST_SUITE_P(InEachMode, SleepingRoom, ::testing::Values(Mode::snapshot, Mode::lockstep), name_of_mode);

TEST_P(SleepingRoom, WakesForItsNextPlayersAndIsOneMatchWithOneResult) {
  const auto opened = harness->open_room("home", "", 0s).get();
  auto& ada = enter("ada");
  ASSERT_EQ(order("post and loot"), BackendStatus::done);
  leave_to_sleep(ada);
  harness->run_for(20min);
  EXPECT_THAT(harness->send_message("home", "1", "").get().error, HasSubstr("asleep"));

  knock("bo", "home");
  knock("bo2", "home");
  enter("bo3");
  harness->run_for(2s);
  EXPECT_EQ(farm().log.size(), 6U);
  EXPECT_EQ(order("post and loot"), BackendStatus::already_done);
  EXPECT_TRUE(closed.empty());
  ASSERT_EQ(order("post and end"), BackendStatus::done);
  harness->run_for(1s);

  ASSERT_EQ(closed.size(), 1U);
  EXPECT_EQ(std::pair(closed[0].match_id, closed[0].private_result),
            std::pair(opened.match_id, std::string{"post and loot"}));
  EXPECT_EQ(std::pair(posts.at(1).match_id, posts.at(1).number), std::pair(opened.match_id, std::int64_t{2}));
  EXPECT_TRUE(harness->sleeping_rooms().empty());
  EXPECT_TRUE(harness->saves().empty());
  EXPECT_EQ(run_until_closed(*harness, knock("ada", "home")).reason, Reason::already_ended);
}

TEST_P(SleepingRoom, OutlastsADeployWithItsSeats) {
  auto& ada = enter("ada");
  enter("bo");
  harness->drain_server(1s);
  EXPECT_EQ(run_until_closed(*harness, ada).reason, Reason::server_stopped);
  EXPECT_TRUE(closed.empty());

  start(GameType::of<LargerFarm>());
  EXPECT_EQ(enter("bo").client().match()->player, 1);
  harness->run_for(21s);
  EXPECT_EQ(harness->game<LargerFarm>("home")->cows, 12);
  EXPECT_THAT(farm().log, ElementsAre("+ada", "+bo", "ada away", "bo away", "bo back", "ada timed_out"));
  expect_recordings_to_replay(2);
}

TEST_P(SleepingRoom, GoesBackToItsLastSleepAfterACrashAndUsesNoPostsNumberTwice) {
  leave_to_sleep(enter("ada"));
  for (int crash = 0; crash < 3; ++crash) {
    EXPECT_EQ(harness->open_room("home").get().status, BackendStatus::already_done);
    ASSERT_EQ(order("post"), BackendStatus::done);
    EXPECT_THAT(farm().log, ElementsAre("+ada", "ada left", "post"));
    EXPECT_EQ(posts.back().number, crash * ImageKeeper::post_number_gap + 1);
    harness->restart_server();
  }
}

TEST_P(SleepingRoom, ThatTheBackendWakesStaysAwakeForItsWait) {
  leave_to_sleep(enter("ada"));
  ASSERT_TRUE(harness->open_room("home", "", 40s).get().ok());
  ASSERT_TRUE(harness->save_room("home", "monday").get().ok());
  harness->run_for(39s);
  EXPECT_EQ(harness->rooms().size(), 1U);
  harness->run_for(2s);
  EXPECT_EQ(harness->rooms().size(), 0U);
  EXPECT_EQ(harness->open_save("home", "monday").get().status, BackendStatus::name_in_use);
}

TEST_P(SleepingRoom, IsNotLostToAPlayerWhoComesJustAsItFallsAsleep) {
  auto* present = &enter("0");
  for (int visit = 1; visit <= 20; ++visit) {
    harness->run_for(11s);
    auto& next = knock(std::to_string(visit), "home");
    harness->run_for(visit * 12ms);
    std::exchange(present, &next)->client().leave();
    ASSERT_TRUE(harness->run_until([&] { return next.client().state() == ClientState::playing; })) << visit;
  }
  harness->run_for(1s);
  EXPECT_EQ(farm().log.size(), 41U);
  EXPECT_GT(harness->metrics().value("tactus_room_images_total", "sleep"), 3);
  EXPECT_LT(harness->metrics().value("tactus_room_images_total", "sleep"), 20);
}

TEST_P(SleepingRoom, ThatCannotWakeIsKeptAndTurnsItsPlayersAwayUntilItIsMended) {
  leave_to_sleep(enter("ada"));
  auto& image = harness->sleeping_rooms().at("home");
  const auto good = image;
  harness->run_for(1s);
  ASSERT_TRUE(harness->open_room("other").get().ok());
  ASSERT_TRUE(harness->save_room("other", "other").get().ok());

  for (const auto& bad : {good.substr(0, 100), harness->saves().at("other")}) {
    image = bad;
    const auto& ending = run_until_closed(*harness, knock("ada", "home"));
    EXPECT_EQ(ending.reason, Reason::room_crashed);
    EXPECT_THAT(ending.text, HasSubstr("cannot load"));
    harness->run_for(6s);
    EXPECT_EQ(harness->open_room("home").get().status, BackendStatus::room_crashed);
    EXPECT_EQ(image, bad);
    harness->run_for(6s);
  }
  EXPECT_EQ(harness->metrics().value("tactus_room_image_errors_total", "load"), 4);
  image = good;
  enter("ada");
  EXPECT_THAT(farm().log, ElementsAre("+ada", "ada left", "+ada"));
  EXPECT_TRUE(closed.empty());
}

TEST_P(SleepingRoom, OfALaterVersionWaitsForThatVersion) {
  start(GameType::of<LargerFarm>());
  leave_to_sleep(enter("ada"));
  start(GameType::of<Farm>());
  EXPECT_EQ(run_until_closed(*harness, knock("ada", "home")).reason, Reason::room_crashed);
  start(GameType::of<LargerFarm>());
  enter("ada");
  EXPECT_EQ(farm().log.size(), 3U);
}

TEST_P(SleepingRoom, WhoseImageWasRemovedBeginsAnew) {
  leave_to_sleep(enter("ada"));
  harness->sleeping_rooms().clear();
  enter("bo");
  EXPECT_THAT(farm().log, ElementsAre("+bo"));
}

TEST_P(SleepingRoom, WhoseGameThrowsLeavesItsLastSleepAsASave) {
  leave_to_sleep(enter("ada"));
  enter("ada");
  order("throw");
  harness->run_for(1s);
  EXPECT_EQ(closed.at(0).reason, Reason::room_crashed);
  EXPECT_TRUE(harness->sleeping_rooms().empty());
  EXPECT_THAT(load<Farm>(harness->saves().at(closed[0].match_id)).game->log, ElementsAre("+ada", "ada left"));
}

TEST_P(SleepingRoom, WhoseSaveThrowsHasCrashed) {
  options.server.record.clear();
  options.server.mode = Mode::snapshot;
  start(game);
  ASSERT_TRUE(harness->open_room("home", "", 1s).get().ok());
  order("spoil");
  harness->run_for(2s);
  EXPECT_EQ(std::pair(closed.at(0).reason, closed[0].error),
            std::pair(Reason::room_crashed, std::string{"it has gone off"}));
}

TEST_P(SleepingRoom, CountsAgainstTheLimitOfRoomsOnlyWhileAwake) {
  options.server.max_rooms = options.tick_threads = 1;
  start(game);
  leave_to_sleep(enter("ada"));
  auto& bo = enter("bo", "other");
  EXPECT_EQ(run_until_closed(*harness, knock("ada", "home")).reason, Reason::server_full);
  leave_to_sleep(bo);
  enter("ada");
  EXPECT_EQ(farm().log.size(), 3U);
}

TEST_P(SleepingRoom, IsNeverAnAutomaticOne) {
  enter("ada", "").client().leave();
  harness->run_for(1s);
  EXPECT_EQ(closed.at(0).reason, Reason::room_empty);
  EXPECT_TRUE(harness->sleeping_rooms().empty());
}

struct RunningEmptyRoom : FarmFixture {
  RunningEmptyRoom() : FarmFixture{EmptyRooms::run} {}
};
INSTANTIATE_TEST_SUITE_P(InEachMode, RunningEmptyRoom, ::testing::Values(Mode::snapshot, Mode::lockstep), name_of_mode);

TEST_P(RunningEmptyRoom, StepsOnAndHoldsUpNoDrain) {
  enter("ada").client().leave();
  enter("bo", "").client().leave();
  harness->run_for(60s);
  EXPECT_GT(farm().steps, 3600);
  EXPECT_EQ(closed.size(), 1U);
  harness->drain_server(1h);
  harness->run_for(100ms);
  EXPECT_EQ(closed.at(1).reason, Reason::room_empty);
  expect_recordings_to_replay(2);
}

}  // namespace
}  // namespace tactus::testing
