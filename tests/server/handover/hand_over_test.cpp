#include "hand_over_fixture.hpp"
#include "recording/splice.hpp"
#include "swarm.hpp"
#include "tally.hpp"

namespace tactus::testing {
namespace {

using ::testing::Contains;
using ::testing::IsEmpty;

struct HandOver : HandOverFixture {
  [[nodiscard]] std::vector<RecordingPart> recorded_parts() const {
    std::vector<RecordingPart> parts;
    for (const auto& file : std::filesystem::directory_iterator{recordings.path()})
      parts.push_back({file.path().filename(), read_whole_file(file)});
    return parts;
  }

  // Returns its one player.
  HarnessPlayer& move_a_lasting_world() {
    options.server.empty_rooms = EmptyRooms::sleep;
    start_both(game);
    auto& ada = enter("ada");
    move();
    expect_to_play_on(ada, 1);
    return ada;
  }
};
INSTANTIATE_TEST_SUITE_P(InEachMode, HandOver, ::testing::Values(Mode::snapshot, Mode::lockstep), name_of_mode);

TEST_P(HandOver, MovesTheMatchWithItsSeatsAndSpectatorsAndEndsItOnce) {
  auto& ada = enter("ada");
  enter("bo");
  auto& cy = join_and_play(*harness, with_token({.player = "cy", .room = "home", .spectator = true}));
  const auto match_id = harness->open_room("home").get().match_id;
  ASSERT_EQ(order("post and loot"), BackendStatus::done);
  move();
  expect_to_play_on(ada, 1);
  harness->run_for(40s);

  EXPECT_THAT(farm().log, ElementsAre("+ada", "+bo", "post and loot", "word 1"));
  EXPECT_EQ(cy.client().stats().hand_overs, 1U);
  const auto room = harness->rooms().at(0);
  EXPECT_EQ(std::pair(room.players, room.spectators), std::pair(std::size_t{2}, std::size_t{1}));
  EXPECT_EQ(std::tuple(room.ledger.run, room.ledger.lost, room.ledger.paused), std::tuple(room.tick, 0, 0));
  EXPECT_EQ(harness->metrics().value("tactus_hand_overs_total", "taken"), 1);
  expect_balance(harness->metrics());
  EXPECT_EQ(order("post and loot"), BackendStatus::already_done);
  EXPECT_THAT(closed, IsEmpty());

  order("post at the end");
  EXPECT_EQ(run_until_closed(*harness, ada).text, "harvested");
  ASSERT_EQ(closed.size(), 1U);
  EXPECT_EQ(std::pair(closed[0].match_id, closed[0].private_result), std::pair(match_id, std::string{"post and loot"}));
  ASSERT_EQ(posts.size(), 3U);
  EXPECT_EQ(std::tuple(posts[1].number, posts[1].moved_to, posts[1].data, posts[2].number),
            std::tuple(2, giver, "", 3));

  harness->use_server(heir);
  EXPECT_EQ(harness->metrics().value("tactus_hand_overs_total", "given"), 1);
  EXPECT_EQ(harness->metrics().value("tactus_disconnects_total"), 0);
  expect_balance(harness->metrics());
}

TEST_P(HandOver, LosesNoCommandOrEventBackAndForthAndItsRecordingsSpliceToTheSameState) {
  start_both(GameType::of<Tally>());
  std::vector<std::string> said;
  std::vector<std::string> heard;
  auto talker = with_token({.player = "ada", .room = "home"}, Link::bad());
  talker.client.max_rollback = 300ms;
  bool talks = true;
  talker.on_frame = [&](Client& client, const Frame& frame, TimePoint) {
    for (const auto& event : frame.confirmed_events()) heard.emplace_back(event.data);
    if (talks && client.send_command(std::to_string(said.size())) == SendResult::queued)
      said.push_back(std::to_string(said.size()));
  };
  auto& ada = join_and_play(*harness, talker);
  for (int moves = 0; moves < 12; ++moves) {
    harness->run_for(1500ms);
    move();
  }
  talks = false;
  harness->run_for(4s);
  said.insert(said.begin(), "welcome");
  EXPECT_EQ(heard, said);
  EXPECT_EQ(std::pair(ada.client().stats().hand_overs, ada.client().stats().desyncs), std::pair(12UL, 0UL));

  const auto sum = harness->game<Tally>()->sum;
  harness->stop_server();
  auto parts = recorded_parts();
  Replayer replayer{splice_recordings(parts), {game}};
  replayer.verify();
  EXPECT_EQ(std::pair(parts.size(), replayer.setup().tick), std::pair(13UL, 0L));
  EXPECT_EQ(dynamic_cast<const Tally&>(replayer.simulation().game()).sum, sum);

  std::ranges::sort(parts, {}, [](const auto& part) { return read_blocks(part.file).blocks.front().tick; });
  parts.erase(parts.begin() + 5);
  EXPECT_THAT([&] { static_cast<void>(splice_recordings(parts)); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("begins at tick")));
}

TEST_P(HandOver, HoldsThePictureForLittleMoreThanARoundTripEvenWithALargeState) {
  options.server.record.clear();
  options.server.game_options = {{"ballast", "100000"}};
  start_both(GameType::of<Tally>());
  harness->set_server_link({.latency = 5ms, .loss = 0.01, .bytes_per_second = 2e6});
  Watcher watcher;
  auto player = with_token({.player = "ada", .room = "home"}, Link::broadband());
  player.on_frame = [&, watch = watcher.on_frame()](Client& client, const Frame& frame, TimePoint present) {
    EXPECT_NE(client.state(), ClientState::reconnecting);
    watch(client, frame, present);
  };
  auto& ada = join_and_play(*harness, player);
  harness->run_for(5s);
  const auto before = ada.client().stats().bytes_received;
  move();
  harness->run_for(3s);
  EXPECT_LT(watcher.seen.longest_hold, 120ms);
  EXPECT_EQ(watcher.seen.backward_frames, 0U);
  EXPECT_LT(ada.client().stats().bytes_received - before, 50'000U) << "no state is downloaded again";
}

TEST_P(HandOver, GoesOnWithAStateThatWasStillBeingDownloaded) {
  options.server.game_options = {{"ballast", "30000"}};
  start_both(GameType::of<Tally>());
  enter("ada");
  auto& bo =
      harness->join(with_token({.player = "bo", .room = "home"}, {.latency = 20ms, .bytes_per_second = 100'000}));
  harness->run_for(500ms);
  move();
  EXPECT_TRUE(harness->run_until([&] { return bo.client().state() == ClientState::playing; }, 8s));
  harness->run_for(2s);
  EXPECT_EQ(std::pair(bo.client().stats().hand_overs, bo.client().stats().desyncs), std::pair(1UL, 0UL));
}

TEST_P(HandOver, LeavesASignpostForAPlayerWhoIsAwayThroughTwoMovesAndForLateJoins) {
  auto& ada = enter("ada");
  auto& bo = enter("bo");
  bo.set_link(dead_link());
  ASSERT_EQ(bo.client().send_command("from afar"), SendResult::queued);
  harness->run_for(12s);
  const auto first = giver;
  move();
  heir = harness->add_server();
  harness->run_for(4s);
  move();
  bo.set_link(Link::wifi());
  harness->run_for(10s);
  expect_to_play_on(ada, 2);
  EXPECT_THAT(farm().log, ElementsAre("+ada", "+bo", "bo away", "bo back", "from afar", "word 1"));

  harness->use_server(first);
  const auto refused = harness->kick("home", "ada").get();
  EXPECT_EQ(std::pair(refused.status, refused.address), std::pair(BackendStatus::moved, heir));
  EXPECT_EQ(harness->open_room("home").get().status, BackendStatus::moved);
  enter("cy");
  EXPECT_EQ(rooms_on(giver).at(0).players, 3U);
}

TEST_P(HandOver, EndsASeatWhoseGraceRunsOutAsItWouldHaveWithoutTheMove) {
  enter("ada");
  enter("bo").set_link(dead_link());
  harness->run_for(25s);
  move();
  harness->run_for(6s);
  EXPECT_THAT(farm().log, ElementsAre("+ada", "+bo", "bo away", "bo timed_out"));
}

TEST_P(HandOver, KeepsAPauseAndRunsAJobAgain) {
  auto& ada = enter("ada");
  ASSERT_EQ(order("plough and pause"), BackendStatus::done);
  move();
  harness->run_for(3s);
  const auto steps = farm().steps;
  harness->run_for(3s);
  EXPECT_EQ(farm().steps, steps);
  EXPECT_EQ(std::ranges::count(farm().log, "ploughing done"), 1);
  expect_to_play_on(ada, 1);
}

TEST_P(HandOver, GivesThePlayersTheResultOfAMatchThatEndsBeforeTheyHaveCome) {
  auto& ada = join_and_play(*harness, with_token({.player = "ada", .room = "home"}, {.latency = 200ms}));
  move();
  order("end");
  EXPECT_EQ(run_until_closed(*harness, ada).text, "harvested");
}

TEST_P(HandOver, AnswersWhatTheBackendAsksOfAStoppedRoomWithItsNewAddress) {
  enter("ada");
  run_until_frozen();
  auto kicked = harness->kick("home", "ada");
  EXPECT_EQ(order("gift"), BackendStatus::moved);
  EXPECT_EQ(kicked.get().address, heir);
  EXPECT_TRUE(pending.get().ok());
  harness->use_server(heir);
  EXPECT_EQ(order("gift"), BackendStatus::done);
  EXPECT_THAT(farm().log, ElementsAre("+ada", "gift"));
}

TEST_P(HandOver, EmptiesAServerWhoseMatchesNeverHearOfItsDrain) {
  options.server.room_size = 1;
  start_both(game);
  std::vector<HarnessPlayer*> players;
  players.reserve(20);
  for (int count = 0; count < 20; ++count) players.push_back(&enter("player " + std::to_string(count), ""));
  enter("ada", "over");
  order("end", "over");
  harness->use_server(heir);
  enter("local", "");
  harness->use_server(giver);

  harness->hand_over_server(heir);
  harness->run_for(10ms);
  EXPECT_EQ(harness->metrics().value("tactus_draining"), 1);
  EXPECT_TRUE(harness->run_until([&] { return harness->rooms().empty(); }, 2s));
  harness->use_server(heir);
  harness->run_for(30s);
  std::set<std::string> names;
  for (const auto& room : harness->rooms()) names.insert(room.name);
  EXPECT_EQ(names.size(), 21U);
  for (auto* player : players) {
    EXPECT_EQ(player->client().state(), ClientState::playing);
    EXPECT_FALSE(player->client().closing_time());
  }
  EXPECT_EQ(run_until_closed(*harness, knock("ada", "over")).reason, Reason::already_ended);
}

TEST_P(HandOver, KeepsItsFirstAudienceForThatRoomAloneEvenThroughACrashOfTheHeir) {
  options.server.audience = "first";
  start(game);
  options.server.audience = "second";
  options.server.recover = true;
  heir = harness->add_server(options.server);
  const auto come = [&](const std::string& player, const std::string& room) -> auto& {
    return harness->join(with_token({.player = player, .room = room, .audience = "first"}));
  };
  auto& ada = come("ada", "home");
  harness->run_for(1s);
  move();
  expect_to_play_on(ada, 1);
  ASSERT_EQ(ada.client().send_command("undone"), SendResult::queued);
  harness->run_for(30ms);
  harness->restart_server();
  harness->run_for(3s);
  expect_to_play_on(ada, 1);
  come("bo", "home");
  EXPECT_EQ(run_until_closed(*harness, come("cy", "other")).reason, Reason::wrong_audience);
  harness->run_for(1s);
  EXPECT_THAT(farm().log, ElementsAre("+ada", "word 1", "undone", "word 2", "+bo"));
}

TEST_P(HandOver, LeavesNothingToWakeOrRecoverFromAndIsRememberedAfterARestart) {
  options.server.recover = true;
  options.server.empty_rooms = EmptyRooms::sleep;
  start_both(game);
  enter("ada").client().leave();
  harness->run_for(1s);
  auto& ada = enter("ada");
  harness->run_for(1s);
  move();
  harness->use_server(heir);
  harness->restart_server();
  harness->run_for(1s);
  EXPECT_THAT(harness->rooms(), IsEmpty());
  EXPECT_THAT(harness->sleeping_rooms(), IsEmpty());
  EXPECT_EQ(harness->saves().size(), 1U) << "its last sleep is kept";
  EXPECT_EQ(harness->open_room("home").get().address, giver) << "its name opens no second room";
  harness->use_server(giver);
  expect_to_play_on(ada, 1);
}

TEST_P(HandOver, LetsAWorldThatSleptElsewhereBeBroughtBackByHand) {
  move_a_lasting_world();
  harness->stop_server();
  const auto asleep = harness->sleeping_rooms();
  harness->use_server(heir);
  harness->restart_server();
  harness->sleeping_rooms() = asleep;
  enter("ada");
  EXPECT_THAT(farm().log, Contains("word 1"));
}

TEST_P(HandOver, ForgetsWhereARoomWentOnceThatServerLeaves) {
  auto& ada = enter("ada");
  move();
  expect_to_play_on(ada, 1);
  ada.client().leave();
  harness->run_for(1s);
  harness->hand_over_server(heir);
  harness->run_for(1s);
  harness->use_server(heir);
  harness->restart_server();
  EXPECT_EQ(harness->open_room("home").get().status, BackendStatus::done);
}

TEST_P(HandOver, OpensNoSecondRoomForAMatchThatALeavingServerStillRunsOrHasSentOn) {
  const auto first = giver;
  const auto second = heir;
  const auto third = harness->add_server();
  for (const auto* room : {"home", "away"}) {
    harness->use_server(first);
    enter(room, room);
    ASSERT_TRUE(harness->hand_over_room(room, second).get().ok());
  }
  harness->use_server(second);
  ASSERT_TRUE(harness->hand_over_room("away", third).get().ok());
  enter("cy", "over");
  order("end", "over");
  harness->run_for(1s);

  // The names arrive, and then the two lose touch.
  harness->set_server_link({.latency = 100ms});
  harness->hand_over_server(first, 1h);
  harness->run_for(550ms);
  harness->set_server_link({.loss = 1});
  harness->run_for(5s);
  harness->use_server(first);
  ASSERT_EQ(harness->open_room("over").get().status, BackendStatus::already_ended);
  EXPECT_EQ(harness->open_room("home").get().address, second);
  EXPECT_EQ(harness->open_room("away").get().address, second);
  EXPECT_EQ(enter("bo").client().match()->player, 1);
}

TEST_P(HandOver, OpensNoBlankWorldForOneThatSleepsAtALeavingServer) {
  move_a_lasting_world().client().leave();
  ASSERT_TRUE(harness->run_until([&] { return harness->rooms().empty(); }));
  harness->run_for(1s);
  harness->hand_over_server(heir);
  harness->run_for(1s);
  harness->use_server(heir);
  EXPECT_EQ(harness->open_room("home").get().address, giver);
}

TEST_P(HandOver, TellsAPlayerWhoseAddressChangesWhileTheRoomIsStopped) {
  auto& ada = enter("ada");
  run_until_frozen();
  ada.change_address();
  EXPECT_TRUE(harness->run_until([&] { return ada.client().stats().hand_overs == 1; }, 1s));
}

// The heir passes on the notice that the giver could not deliver, so the client greets the server that it is on.
TEST_P(HandOver, LetsAPlayerWhoHeardOfTheHeirOnlyAfterTheMoveResumeThere) {
  enter("ada");
  auto& bo = enter("bo");
  bo.set_link(dead_link());
  move();
  bo.set_link(Link::lan());
  harness->run_for(2s);
  ASSERT_EQ(bo.client().stats().hand_overs, 1U);

  bo.set_link(dead_link());
  ASSERT_TRUE(harness->run_until([&] { return bo.client().state() == ClientState::reconnecting; }, 20s));
  bo.set_link(Link::lan());
  EXPECT_TRUE(harness->run_until([&] { return bo.client().stats().resumes == 1; }, 2s));
}

// It counts the steps of all its copies.
class FickleFarm final : public Farm {
 public:
  using Farm::Farm;

  void step(Tick& tick) override {
    static std::int64_t all_steps = 0;
    Farm::step(tick);
    steps = ++all_steps;
  }
};

// Each step reaps one more of its plants for good.
class ReapedFarm final : public Farm {
 public:
  using Farm::Farm;

  void publish(Scene& scene) const override {
    for (auto index = static_cast<std::uint32_t>(steps); index < 200; ++index) scene.add(0, {index});
  }
};

struct SnapshotHandOver : HandOverFixture {};
INSTANTIATE_TEST_SUITE_P(InItsMode, SnapshotHandOver, ::testing::Values(Mode::snapshot), name_of_mode);

TEST_P(SnapshotHandOver, SendsTheWholeStateOfAGameThatIsNotDeterministic) {
  start_both(GameType::of<FickleFarm>());
  auto& ada = enter("ada");
  move();
  expect_to_play_on(ada, 1);
  EXPECT_THAT(logged, Contains("room handed over with its whole state"));
}

TEST_P(SnapshotHandOver, LeavesNoEntityOnTheScreenThatWentDuringTheMove) {
  start_both(GameType::of<ReapedFarm>());
  std::size_t shown = 0;
  auto player = with_token({.player = "ada", .room = "home"}, Link::wifi());
  player.on_frame = [&](Client&, const Frame& frame, TimePoint) { shown = frame.entities().size(); };
  join_and_play(*harness, player);
  move();
  EXPECT_GT(shown, 0U);
  harness->run_for(4s);
  EXPECT_EQ(shown, 0U);
}

TEST_P(SnapshotHandOver, ShowsAWorldThatIsOverTheBudgetWithoutAGap) {
  options.server.game_options = {{"wanderers", "1000"}};
  options.server.player_bytes_per_second = 30'000;
  options.server.record.clear();
  start_both(GameType::of<swarm::Swarm>());
  std::set<std::size_t> counts;
  auto player = with_token({.player = "ada", .room = "home"});
  player.on_frame = [&](Client& client, const Frame& frame, TimePoint) {
    if (client.state() == ClientState::playing) counts.insert(frame.entities().size());
  };
  join_and_play(*harness, player);
  move();
  harness->run_for(2s);
  EXPECT_EQ(counts.size(), 1U);
}

}  // namespace
}  // namespace tactus::testing
