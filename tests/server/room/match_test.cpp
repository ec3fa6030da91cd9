#include "play.hpp"
#include "swarm.hpp"

namespace tactus::testing {
namespace {

// A server with keys and rooms of two, and a log of what its game and its hook were told.
struct Matches : ::testing::Test {
  Matches() {
    script.open = [this](const RoomSetup& setup) { told.push_back("open " + setup.room + " " + setup.match); };
    script.step = [this](Tick& tick) {
      const auto note = [&](const char* what, PlayerId player, std::string_view detail = {}) {
        told.push_back(what + (" " + std::to_string(player)) + (detail.empty() ? "" : " ") + std::string{detail});
      };
      for (const auto& join : tick.joins()) note("join", join.player, std::string{join.name}.append(join.claims));
      for (const auto& leave : tick.leaves()) note("leave", leave.player, name_of(leave.reason));
      for (const auto player : tick.away()) note("away", player);
      for (const auto player : tick.back()) note("back", player);
      for (const auto& command : tick.commands()) note("command", command.player, command.data);
      if (next_step) std::exchange(next_step, nullptr)(tick);
    };
  }

  HarnessPlayer& play(const char* player, const char* room = "", const Link& link = Link::lan()) {
    auto options = with_token({.player = player, .room = room}, link);
    options.on_frame = [this, player](Client&, const Frame& frame, TimePoint) {
      for (const auto& event : frame.events()) events.push_back(player + (" " + std::string{event.data}));
    };
    return join_and_play(harness, options);
  }

  Ending refusal(const TokenOptions& token) { return run_until_closed(harness, harness.join(with_token(token))); }

  Script script;
  std::function<void(Tick&)> next_step;
  std::vector<std::string> told;
  std::vector<std::string> events;
  std::vector<ClosedRoom> closed;
  Harness harness{
      script.type(),
      {.server = {.room_size = 2, .max_rooms = 3, .keys = {test_key}, .on_room_closed = [this](const ClosedRoom& room) {
                    closed.push_back(room);
                  }}}};
};

TEST_F(Matches, OpenOnTheFirstJoinWithItsClaimsAndCloseWhenEmpty) {
  auto& ada = join_and_play(
      harness, with_token({.player = "ada", .room = "final", .claims = R"({"match":{"map":1},"player":[7]})"}));
  auto& bo = join_and_play(harness, with_token({.player = "bo", .room = "final", .claims = R"({"match":{"map":2}})"}));
  EXPECT_EQ(bo.client().match()->room, "final");
  EXPECT_EQ(bo.client().match()->player, 1);
  EXPECT_EQ(bo.client().match()->schema, Script::schema());

  ASSERT_EQ(ada.client().send_command("bye"), SendResult::queued);
  ada.client().leave();
  harness.run_for(100ms);
  bo.client().leave();
  harness.run_for(100ms);

  EXPECT_THAT(told, ElementsAre(R"(open final {"map":1})", "join 0 ada[7]", "join 1 bo", "command 0 bye",
                                "leave 0 left", "leave 1 left"));
  ASSERT_EQ(closed.size(), 1U);
  EXPECT_EQ(closed[0].reason, Reason::room_empty);
  EXPECT_EQ(harness.metrics().value("tactus_rooms"), 0);
  EXPECT_EQ(harness.metrics().value("tactus_datagrams_dropped_total"), 0);
  expect_balance(harness.metrics());
}

TEST_F(Matches, SeatWhoeverNamesNoRoomInTheFirstWithSpace) {
  play("named", "private");
  auto& first = play("a");
  play("b");
  EXPECT_EQ(play("c").client().match()->room, "auto-2");
  first.client().leave();
  harness.run_for(100ms);
  EXPECT_EQ(play("d").client().match()->room, "auto-1");
}

TEST_F(Matches, RefuseAJoinToAFullRoomOrAFullServer) {
  for (const auto* room : {"one", "two", "three"}) play("a", room);
  play("b", "one");
  EXPECT_EQ(refusal({.player = "c", .room = "one"}).reason, Reason::room_full);
  EXPECT_EQ(refusal({.player = "c", .room = "four"}).reason, Reason::server_full);
  EXPECT_EQ(harness.metrics().value("tactus_joins_refused_total"), 2);
}

TEST_F(Matches, EndWithAResultThatReachesThePlayersAndTheHookAndCannotBeReopened) {
  auto& ada = play("ada", "final", Link::bad());
  next_step = [](Tick& tick) {
    tick.emit("last");
    tick.end_match("ada won");
  };
  const auto ending = run_until_closed(harness, ada);

  EXPECT_EQ(ending.reason, Reason::match_over);
  EXPECT_EQ(ending.text, "ada won");
  EXPECT_THAT(events, ElementsAre("ada last"));
  ASSERT_EQ(closed.size(), 1U);
  EXPECT_EQ(closed[0].room, "final");
  EXPECT_EQ(closed[0].result, "ada won");
  EXPECT_EQ(closed[0].ledger.due, closed[0].ledger.run);
  EXPECT_EQ(refusal({.player = "bo", .room = "final"}).reason, Reason::already_ended);
}

TEST_F(Matches, SendEventsToOnePlayerASetOrAll) {
  play("ada");
  play("bo");
  next_step = [](Tick& tick) {
    tick.emit_to(1, "one");
    tick.emit_to(std::array<PlayerId, 2>{0, 900}, "set");
    tick.emit("all");
  };
  harness.run_for(1s);
  EXPECT_THAT(events, ::testing::UnorderedElementsAre("bo one", "ada set", "ada all", "bo all"));
}

TEST_F(Matches, DeliverAnEventBeforeAKickOnTheSameTick) {
  play("host", "room");
  for (int round = 0; round < 10; ++round) {
    auto& player = play("ada", "room", {.latency = 40ms, .jitter = 20ms, .loss = 0.2});
    next_step = [](Tick& tick) {
      tick.kick(1, "cheating");
      tick.emit_to(1, "why");
    };
    events.clear();
    const auto ending = run_until_closed(harness, player);
    EXPECT_EQ(ending.reason, Reason::kicked);
    EXPECT_EQ(ending.text, "cheating");
    EXPECT_THAT(events, ElementsAre("ada why"));
    EXPECT_EQ(told.back(), "leave 1 kicked");
  }
}

TEST_F(Matches, LetTheGameRefuseAJoin) {
  next_step = [](Tick& tick) { tick.kick(tick.joins()[0].player, "not on the roster"); };
  const auto ending = refusal({.player = "ada"});
  EXPECT_EQ(ending.reason, Reason::refused_by_game);
  EXPECT_EQ(ending.text, "not on the roster");
  EXPECT_EQ(harness.metrics().value("tactus_joins_refused_total", "refused_by_game"), 1);
}

TEST_F(Matches, GiveOneSeatToTheNewerOfTwoSessions) {
  auto& old_session = play("ada");
  play("bo");
  auto& new_session = play("ada");
  EXPECT_EQ(run_until_closed(harness, old_session).reason, Reason::replaced);
  EXPECT_EQ(new_session.client().match()->player, 0);
  EXPECT_THAT(told, ElementsAre("open auto-1 ", "join 0 ada", "join 1 bo"));
}

TEST_F(Matches, HoldASilentPlayersSeatForTheGracePeriod) {
  play("ada", "final").set_link(dead_link());
  harness.run_for(25s);
  EXPECT_EQ(harness.metrics().value("tactus_clients"), 0);
  play("ada", "final").set_link(dead_link());
  harness.run_for(31s);
  EXPECT_THAT(told, ElementsAre("open final ", "join 0 ada", "away 0", "back 0", "away 0", "leave 0 timed_out"));
  EXPECT_EQ(harness.metrics().value("tactus_disconnects_total", "timed_out"), 2);
  EXPECT_EQ(closed.size(), 1U);
}

TEST_F(Matches, OutlastEveryPlayerDroppingAtOnce) {
  auto& ada = play("ada", "final");
  auto& bo = play("bo", "final");
  for (auto* player : {&ada, &bo}) player->set_link(dead_link());
  harness.run_for(25s);
  EXPECT_EQ(play("bo", "final").client().match()->player, 1);
  ada.set_link(Link::lan());
  harness.run_for(3s);
  EXPECT_THAT(told, ElementsAre("open final ", "join 0 ada", "join 1 bo", "away 0", "away 1", "back 1", "back 0"));
  EXPECT_TRUE(closed.empty());
}

TEST_F(Matches, ReportAGameThatCannotBeMadeOrThatPublishesAnIndexTwice) {
  script.publish = [](Scene& scene, std::int64_t) {
    scene.add(0, {4, 0});
    scene.add(0, {4, 1});
  };
  EXPECT_EQ(refusal({.player = "ada"}).reason, Reason::room_crashed);
  script.open = [](const RoomSetup&) { throw std::runtime_error{"no such map"}; };
  EXPECT_EQ(refusal({.player = "ada"}).reason, Reason::room_crashed);

  ASSERT_EQ(closed.size(), 2U);
  EXPECT_THAT(closed[0].error, HasSubstr("index 4"));
  EXPECT_EQ(closed[1].error, "no such map");
}

TEST_F(Matches, DropAPlayerWhoCannotKeepUpWithEvents) {
  play("ada").set_link(dead_link());
  script.step = [](Tick& tick) { tick.emit(std::string(max_message_bytes, 'e')); };
  harness.run_for(6s);
  EXPECT_EQ(harness.metrics().value("tactus_disconnects_total", "too_slow"), 1);
}

TEST_F(Matches, CloseWhenTheServerStopsAndNoneOpensAfter) {
  auto& ada = play("ada", "", Link::wifi());
  harness.stop_server();
  EXPECT_EQ(run_until_closed(harness, ada).reason, Reason::server_stopped);
  EXPECT_EQ(refusal({.player = "bo"}).reason, Reason::draining);
  ASSERT_EQ(closed.size(), 1U);
  EXPECT_EQ(closed[0].reason, Reason::server_stopped);
}

TEST(Metrics, BalanceAndNeverFallWhileRoomsComeAndGo) {
  Harness harness{GameType::of<swarm::Swarm>(),
                  {.server = {.tick_rate = Rate{60'000, 1001},
                              .room_size = 2,
                              .game_options = {{"match_seconds", "1"}, {"wanderers", "1"}, {"resting", "0"}}},
                   .wake_jitter = 3ms}};
  const auto series = [&] { return std::ranges::count(harness.metrics().text(), '\n'); };
  const auto series_at_start = series();
  Random random{1};
  auto before = harness.metrics();
  for (int round = 0; round < 300; ++round) {
    harness.join({.bot = true});
    harness.set_step_cost(from_seconds(random.between(0, 0.008)));
    if (random.chance(0.05)) harness.stall_server(300ms);
    harness.run_for(100ms);

    const auto now = harness.metrics();
    expect_balance(now);
    for (const auto* name : {"tactus_elapsed_seconds_total", "tactus_simulated_seconds_total",
                             "tactus_lost_seconds_total", "tactus_paused_seconds_total"}) {
      ASSERT_GE(now.value(name), before.value(name)) << name;
    }
    before = now;
  }
  EXPECT_GT(before.value("tactus_rooms_closed_total", "match_over"), 50);
  EXPECT_GT(before.value("tactus_client_frames_total"), 0);
  EXPECT_EQ(series(), series_at_start);
}

TEST(Harness, RepeatsARunFromItsSeed) {
  const auto traffic = [](std::uint64_t seed) {
    std::string all;
    Harness harness{GameType::of<swarm::Swarm>(),
                    {.seed = seed, .on_datagram = [&](Direction, std::string_view data) { all += data; }}};
    for (int bot = 0; bot < 3; ++bot) harness.join({.link = Link::bad(), .bot = true});
    harness.run_for(3s);
    return all;
  };
  EXPECT_TRUE(traffic(1) == traffic(1));
  EXPECT_FALSE(traffic(1) == traffic(2));
}

}  // namespace
}  // namespace tactus::testing
