#include <fstream>

#include "clerk.hpp"
#include "play.hpp"
#include "recording/replayer.hpp"
#include "scratch_folder.hpp"

namespace tactus::testing {
namespace {

class BackendCall : public ::testing::TestWithParam<Mode> {
 protected:
  HarnessPlayer& enter(const std::string& player, const std::string& room = "final") {
    return join_and_play(harness, with_token({.player = player, .room = room}, Link::wifi()));
  }
  BackendStatus send(std::string id, std::string data) {
    return harness.send_message("final", std::move(id), std::move(data)).get().status;
  }
  [[nodiscard]] const std::vector<std::string>& log() const { return harness.game<Clerk>("final")->log; }

  ScratchFolder recordings;
  std::vector<ClosedRoom> closed;
  std::vector<MatchPost> posts;
  Harness harness{GameType::of<Clerk>(),
                  {.server = {.mode = GetParam(),
                              .record = recordings.path(),
                              .keys = {test_key},
                              .on_room_closed = [this](const ClosedRoom& room) { closed.push_back(room); },
                              .on_post = [this](const MatchPost& post) { posts.push_back(post); },
                              .one_seat_per_player = true},
                   .tick_threads = 2}};
};
INSTANTIATE_TEST_SUITE_P(InEachMode, BackendCall, ::testing::Values(Mode::snapshot, Mode::lockstep),
                         [](const auto& test) { return test.param == Mode::snapshot ? "snapshot" : "lockstep"; });

TEST_P(BackendCall, OpensARoomOnceWithItsMatchAndPlayersFindIt) {
  const auto opened = harness.open_room("final", R"( {"map": "dunes"} )", 10s).get();
  const auto again = harness.open_room("final", "1").get();
  EXPECT_EQ(opened.status, BackendStatus::done);
  EXPECT_EQ(again.status, BackendStatus::already_done);
  EXPECT_EQ(again.match_id, opened.match_id);
  EXPECT_EQ(harness.game<Clerk>("final")->match, R"({"map":"dunes"})");

  harness.run_for(5s);
  auto& player = enter("ada");
  harness.run_for(10s);
  EXPECT_THAT(log(), ElementsAre("+ada"));
  player.client().leave();
  ASSERT_TRUE(harness.run_until([&] { return !closed.empty(); }));
  EXPECT_EQ(closed[0].match_id, opened.match_id);
}

TEST_P(BackendCall, ClosesARoomThatNobodyCameToEvenInAPause) {
  const auto first = harness.open_room("final", "", 3s).get();
  ASSERT_EQ(send("1", "pause"), BackendStatus::done);
  harness.run_for(2900ms);
  EXPECT_TRUE(closed.empty());
  harness.run_for(200ms);
  EXPECT_EQ(closed.at(0).reason, Reason::room_empty);
  EXPECT_NE(harness.open_room("final").get().match_id, first.match_id);
}

TEST_P(BackendCall, ThatPausesTheRoomLeavesAPlayerFreeToTakeOverTheirSeat) {
  enter("ada");
  ASSERT_EQ(send("1", "pause"), BackendStatus::done);
  harness.run_for(1s);
  EXPECT_EQ(enter("ada").client().state(), ClientState::playing);
}

TEST_P(BackendCall, SaysWhyARoomDidNotOpen) {
  EXPECT_EQ(harness.open_room("broken").get().status, BackendStatus::room_crashed);
  EXPECT_EQ(harness.open_room("broken").get().status, BackendStatus::already_ended);
  EXPECT_THAT(harness.open_room("").get().error, HasSubstr("1 to 64 bytes"));
  EXPECT_THAT(harness.open_room("a", "{map}").get().error, HasSubstr("not JSON"));
  EXPECT_THAT(harness.open_room("a", std::string(100'000, '[')).get().error, HasSubstr("nested"));
  EXPECT_THAT(harness.open_room("a", "", 2h).get().error, HasSubstr("wait"));
  harness.drain_server(1s);
  EXPECT_EQ(harness.open_room("a").get().status, BackendStatus::draining);
  EXPECT_TRUE(harness.rooms().empty());
}

TEST_P(BackendCall, GivesEachMessageOnceAndInOrderAndTheRecordingReplaysThem) {
  auto& player = enter("ada");
  std::vector<std::string> expected{"+ada"};
  std::vector<std::future<BackendReply>> repeats;
  for (int id = 0; id < 100; ++id) {
    harness.send_message("final", std::to_string(id), std::string(100, 'x'));
    repeats.push_back(harness.send_message("final", std::to_string(id), std::string(100, 'x')));
    expected.push_back(std::to_string(id) + "=" + std::string(100, 'x'));
  }
  for (auto& repeat : repeats) EXPECT_EQ(repeat.get().status, BackendStatus::already_done);
  EXPECT_EQ(send("7", std::string(100, 'x')), BackendStatus::already_done);
  EXPECT_EQ(send("7", "other"), BackendStatus::id_conflict);
  harness.run_for(1s);
  EXPECT_EQ(log(), expected);
  if (GetParam() == Mode::lockstep) {
    EXPECT_EQ(player.client().game<Clerk>()->log, expected);
  }

  ASSERT_TRUE(harness.close_room("final", "maintenance").get().ok());
  std::ifstream file{closed.at(0).recording, std::ios::binary};
  const std::vector games{GameType::of<Clerk>()};
  Replayer replay{Buffer(std::istreambuf_iterator<char>{file}, {}), games};
  replay.verify();
  EXPECT_EQ(dynamic_cast<const Clerk&>(replay.simulation().game()).log, expected);
}

TEST_P(BackendCall, KnowsAMessageThatEndedTheMatchWhenItComesAgain) {
  enter("ada");
  EXPECT_EQ(send("last", "end"), BackendStatus::done);
  harness.run_for(1min);
  EXPECT_EQ(send("last", "end"), BackendStatus::already_done);
  EXPECT_EQ(send("later", "end"), BackendStatus::no_such_room);
}

TEST_P(BackendCall, ClosesARoomAfterTheMessagesBeforeItAndBeforeAnyOther) {
  enter("ada");
  for (int id = 0; id < 40; ++id) harness.send_message("final", std::to_string(id), "post");
  harness.close_room("final");
  EXPECT_EQ(send("late", "post"), BackendStatus::no_such_room);
  harness.run_for(1s);
  EXPECT_EQ(closed.at(0).reason, Reason::closed_by_backend);
  EXPECT_EQ(posts.size(), 40U);
}

TEST_P(BackendCall, WakesAPausedGameForAMessage) {
  enter("ada");
  ASSERT_EQ(send("1", "pause"), BackendStatus::done);
  harness.run_for(1s);
  EXPECT_EQ(send("2", "hello"), BackendStatus::done);
  EXPECT_EQ(log().back(), "2=hello");
}

TEST_P(BackendCall, NeverSaysDoneOfAMessageThatNoStepFinished) {
  EXPECT_EQ(send("1", "hello"), BackendStatus::no_such_room);
  enter("ada");
  EXPECT_EQ(send("1", std::string(max_message_bytes + 1, 'x')), BackendStatus::invalid);
  EXPECT_THAT(harness.send_message("final", "1", "throw").get().error, HasSubstr("room_crashed"));
}

TEST_P(BackendCall, RefusesMessagesBeyondWhatARoomCanHoldAndTakesThemLater) {
  enter("ada");
  for (int id = 0; id < 256; ++id) harness.send_message("final", std::to_string(id), "");
  EXPECT_EQ(send("one more", ""), BackendStatus::busy);
  harness.run_for(1s);
  EXPECT_EQ(send("one more", ""), BackendStatus::done);
  EXPECT_EQ(log().size(), 258U);
}

TEST_P(BackendCall, TimesOutOnARoomThatStandsStillAndARepeatIsNotGivenTwice) {
  enter("ada");
  harness.set_step_cost(8s);
  harness.run_for(100ms);
  harness.set_step_cost(0s);
  harness.open_room("other");
  EXPECT_EQ(send("1", "hello"), BackendStatus::timed_out);
  EXPECT_EQ(send("1", "hello"), BackendStatus::already_done);
  EXPECT_THAT(log(), ElementsAre("+ada", "1=hello"));
}

TEST_P(BackendCall, KicksAPlayerOrASpectatorByName) {
  enter("ada");
  auto& cheat = enter("bo");
  auto& watcher = join_and_play(harness, with_token({.player = "cy", .room = "final", .spectator = true}));
  EXPECT_EQ(harness.kick("final", "nobody").get().status, BackendStatus::no_such_player);
  EXPECT_TRUE(harness.kick("final", "bo", "banned").get().ok());
  EXPECT_TRUE(harness.kick("final", "cy").get().ok());
  EXPECT_EQ(run_until_closed(harness, cheat).text, "banned");
  EXPECT_EQ(run_until_closed(harness, watcher).reason, Reason::kicked);
  EXPECT_THAT(log(), ElementsAre("+ada", "+bo", "-kicked"));
}

TEST_P(BackendCall, ClosesARoomForGoodAfterALastStepThatMayEndTheMatch) {
  auto& player = enter("ada");
  EXPECT_TRUE(harness.close_room("final", "maintenance").get().ok());
  EXPECT_EQ(run_until_closed(harness, player).reason, Reason::closed_by_backend);
  EXPECT_EQ(player.client().ending().text, "maintenance");
  EXPECT_EQ(closed.at(0).result, "");
  EXPECT_EQ(run_until_closed(harness, harness.join(with_token({.player = "bo", .room = "final"}))).reason,
            Reason::already_ended);

  harness.open_room("other", R"({"ends": true})").get();
  EXPECT_TRUE(harness.close_room("other").get().ok());
  EXPECT_EQ(closed.at(1).result, "cut short");
}

TEST_P(BackendCall, IsGivenPostsInOrderAndAPrivateResultHoweverTheRoomCloses) {
  auto& player = enter("ada");
  for (const auto* data : {"post a", "secret 1", "post b", "secret 2"})
    ASSERT_EQ(send(data, data), BackendStatus::done);
  player.client().leave();
  ASSERT_TRUE(harness.run_until([&] { return !closed.empty(); }));

  EXPECT_EQ(closed[0].reason, Reason::room_empty);
  EXPECT_EQ(closed[0].private_result, "secret 2");
  ASSERT_EQ(posts.size(), 2U);
  EXPECT_EQ(std::tie(posts[1].number, posts[1].data, posts[1].match_id), std::tuple(2, "post b", closed[0].match_id));
  EXPECT_GT(posts[1].tick, posts[0].tick);
}

TEST_P(BackendCall, KeepsOnlyAnAccountsNewerSeatOnceThatIsGiven) {
  enter("bo");
  auto& older = enter("ada");
  EXPECT_EQ(run_until_closed(harness, harness.join(with_token({.player = "ada", .room = "broken"}))).reason,
            Reason::room_crashed);
  EXPECT_EQ(older.client().state(), ClientState::playing);

  auto& newer = enter("ada", "other");
  EXPECT_EQ(run_until_closed(harness, older).reason, Reason::replaced);
  EXPECT_EQ(newer.client().state(), ClientState::playing);
  EXPECT_THAT(log(), ElementsAre("+bo", "+ada", "-replaced"));
}

TEST(BackendReplies, OutliveTheirHarness) {
  auto reply = Harness{GameType::of<Clerk>()}.open_room("final");
  EXPECT_EQ(reply.get().status, BackendStatus::draining);
}

TEST(BackendMessages, AreRefusedForAGameThatHasNotDeclaredThem) {
  const Script script;
  Harness harness{script.type()};
  join_and_play(harness, {.client = {.room = "final"}});
  EXPECT_THAT(harness.send_message("final", "1", "").get().error, HasSubstr("GameFeature::backend_messages"));
}

TEST(Accounts, MayHaveASeatInEachOfTwoRoomsByDefault) {
  const Script script;
  Harness harness{script.type(), {.server = {.keys = {test_key}}}};
  for (const auto* room : {"a", "b"}) join_and_play(harness, with_token({.player = "ada", .room = room}));
  harness.run_for(1s);
  EXPECT_EQ(harness.metrics().value("tactus_clients"), 2);
}

TEST(Posts, ThatNobodyTakesAreCounted) {
  Script script;
  script.step = [](Tick& tick) {
    if (!tick.joins().empty()) tick.post_to_backend("hello");
  };
  Harness harness{script.type()};
  join_and_play(harness);
  EXPECT_EQ(harness.metrics().value("tactus_posts_undelivered_total"), 1);
}

}  // namespace
}  // namespace tactus::testing
