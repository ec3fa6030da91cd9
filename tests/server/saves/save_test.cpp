#include <tactus/save.hpp>

#include "farm_fixture.hpp"

namespace tactus::testing {
namespace {

struct Save : FarmFixture {
  Save() : FarmFixture{EmptyRooms::close} {}

  void save_two_players() {
    enter("ada");
    enter("bo");
    ASSERT_EQ(harness->save_room("home", "monday").get().status, BackendStatus::done);
  }
  BackendReply open(std::string save = "monday", Duration wait = 30s) {
    return harness->open_save("again", std::move(save), wait).get();
  }
};
INSTANTIATE_TEST_SUITE_P(InEachMode, Save, ::testing::Values(Mode::snapshot, Mode::lockstep), name_of_mode);

TEST_P(Save, OpensAsANewMatchWithItsSetupAndGivesPlayersTheirOldSeats) {
  options.server.game_options = {{"fields", "7"}};
  options.server.room_size = 3;
  start(game);
  const auto first = harness->open_room("home", R"({"map":"dunes"})").get();
  save_two_players();
  const auto setup = farm().setup;
  const auto tick = harness->rooms().at(0).tick;
  harness->stop_server();

  options.server.game_options = {};
  options.server.room_size = 1;
  start(game);
  const auto opened = open();
  ASSERT_EQ(opened.status, BackendStatus::done) << opened.error;
  EXPECT_NE(opened.match_id, first.match_id);
  EXPECT_EQ(harness->rooms().at(0).tick, tick);
  const auto& again = farm("again").setup;
  EXPECT_EQ(std::tuple(again.room, again.seed, again.room_size, again.options.integer("fields"), again.match),
            std::tuple("again", setup.seed, 3, 7, setup.match));

  harness->run_for(1s);
  EXPECT_EQ(enter("cy", "again").client().match()->player, 2);
  EXPECT_EQ(run_until_closed(*harness, knock("di", "again")).reason, Reason::room_full);
  EXPECT_EQ(enter("bo", "again").client().match()->player, 1);
  harness->run_for(30s);
  EXPECT_THAT(farm("again").log, ElementsAre("+ada", "+bo", "ada away", "bo away", "+cy", "bo back", "ada timed_out"));
  expect_recordings_to_replay(2);
}

TEST_P(Save, GivesASeatBackByNameOnAnOpenServerButOnlyOnce) {
  options.server.keys.clear();
  start(game);
  save_two_players();
  ASSERT_TRUE(open().ok());
  EXPECT_EQ(enter("bo", "again").client().match()->player, 1);
  EXPECT_EQ(enter("bo", "again").client().match()->player, 2);
}

TEST_P(Save, LetsTheGameOrTheBackendRemoveAPlayerWhoHasNotComeBack) {
  save_two_players();
  ASSERT_TRUE(open().ok());
  ASSERT_EQ(order("kick", "again"), BackendStatus::done);
  harness->run_for(1s);
  ASSERT_EQ(harness->kick("again", "bo").get().status, BackendStatus::done);
  harness->run_for(1s);
  EXPECT_THAT(farm("again").log, ElementsAre("+ada", "+bo", "ada away", "bo away", "kick", "ada kicked", "bo kicked"));
}

TEST_P(Save, ByTheGameHoldsWhatItsStepLeftUnfinished) {
  enter("ada");
  ASSERT_EQ(order("plough, kick, loot, save and end"), BackendStatus::done);
  ASSERT_TRUE(open("by game", 5s).ok());
  harness->run_for(4s);
  EXPECT_THAT(farm("again").log,
              ElementsAre("+ada", "plough, kick, loot, save and end", "ada kicked", "ploughing done"));
  EXPECT_EQ(order("plough, kick, loot, save and end", "again"), BackendStatus::already_done);

  harness->run_for(2s);
  ASSERT_EQ(closed.size(), 2U);
  EXPECT_NE(closed[0].private_result, "");
  EXPECT_EQ(closed[1].private_result, "") << "the first match has been paid for that";
}

TEST_P(Save, ComesAfterTheMessagesBeforeItAndBeforeTheCloseAfterIt) {
  enter("ada");
  for (int count = 0; count < 40; ++count) harness->send_message("home", std::to_string(count), "seed");
  auto saved = harness->save_room("home", "monday");
  harness->close_room("home");
  ASSERT_EQ(saved.get().status, BackendStatus::done);
  EXPECT_EQ(load<Farm>(harness->saves().at("monday")).game->log.size(), 41U);
}

TEST_P(Save, OfAPausedRoomOpensPausedAndCanBeWatched) {
  ASSERT_TRUE(harness->open_room("home").get().ok());
  ASSERT_EQ(order("hurry and pause"), BackendStatus::done);
  harness->run_for(1s);
  ASSERT_EQ(harness->save_room("home", "monday").get().status, BackendStatus::done);
  ASSERT_TRUE(open().ok());
  join_and_play(*harness, with_token({.player = "cy", .room = "again", .spectator = true}));
  harness->run_for(2s);
  EXPECT_EQ(farm("again").steps, farm().steps + 1);
  expect_balance(harness->metrics());
  expect_recordings_to_replay(2);
}

TEST_P(Save, IsMigratedByALaterVersionOfTheGame) {
  enter("ada");
  ASSERT_EQ(order("pause and save"), BackendStatus::done);
  harness->stop_server();
  options.server.game_options = {{"barns", "5"}};
  start(GameType::of<LargerFarm>());
  ASSERT_EQ(open("by game").error, "");
  const auto steps = farm("again").steps;
  enter("ada", "again");
  harness->run_for(2s);
  EXPECT_EQ(harness->game<LargerFarm>("again")->cows, 12);
  EXPECT_EQ(farm("again").setup.options.integer("barns"), 5);
  EXPECT_GT(farm("again").steps, steps + 100) << "this version cannot pause, so it could never go on";
  expect_recordings_to_replay(2);
}

TEST_P(Save, OpensOnceAndNeverOverAnotherRoom) {
  save_two_players();
  const auto first = open();
  const auto second = open();
  EXPECT_EQ(std::pair(second.status, second.match_id), std::pair(BackendStatus::already_done, first.match_id));
  EXPECT_EQ(harness->open_save("home", "monday").get().status, BackendStatus::name_in_use);
  ASSERT_EQ(order("end"), BackendStatus::done);
  EXPECT_EQ(harness->open_save("home", "monday").get().status, BackendStatus::already_ended);
}

TEST_P(Save, ThatCannotBeUsedIsRefusedByNameAndCostsNothing) {
  save_two_players();
  const auto good = harness->saves().at("monday");
  const auto refusal_of = [&](std::string bytes) {
    harness->saves()["bad"] = std::move(bytes);
    const auto reply = open("bad");
    EXPECT_EQ(reply.status, BackendStatus::unusable_save);
    EXPECT_THAT(reply.error, HasSubstr(R"(cannot load "bad")"));
    return reply.error;
  };
  const RoomSetup setup{.room_size = 2};
  EXPECT_THAT(refusal_of(good.substr(0, good.size() - 1)), HasSubstr("cut short"));
  EXPECT_THAT(refusal_of(save(Farm{setup}, {.rate = Rate{30}, .room_size = 2})), HasSubstr("30 ticks a second"));
  EXPECT_THAT(refusal_of(save(LargerFarm{setup}, setup)), HasSubstr("unread"));
  EXPECT_EQ(open("none").status, BackendStatus::no_such_save);
  EXPECT_EQ(open("").status, BackendStatus::invalid);
  EXPECT_EQ(harness->save_room("nowhere", "monday").get().status, BackendStatus::no_such_room);

  EXPECT_EQ(harness->metrics().value("tactus_room_image_errors_total", "load"), 3);
  EXPECT_TRUE(closed.empty());
  EXPECT_EQ(open().status, BackendStatus::done) << "the room's name is still free";
}

TEST(AGameWithoutSave, CannotBeSavedAndIsToldSo) {
  Script script;
  script.step = [](Tick& tick) {
    if (tick.number() == 10) tick.save_room("a");
  };
  std::string error;
  Harness harness{script.type(), {.server = {.on_room_closed = [&](const ClosedRoom& room) { error = room.error; }}}};
  ASSERT_TRUE(harness.open_room("home").get().ok());
  EXPECT_THAT(harness.save_room("home", "a").get().error, HasSubstr("save and load"));
  harness.run_for(1s);
  EXPECT_THAT(error, HasSubstr("save_room needs"));
  EXPECT_THROW((Harness{script.type(), {.server = {.empty_rooms = EmptyRooms::sleep}}}), std::invalid_argument);
}

}  // namespace
}  // namespace tactus::testing
