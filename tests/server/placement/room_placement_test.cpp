#include "placement/room_placement.hpp"

#include <set>

#include "play.hpp"

namespace tactus::testing {
namespace {

using Kind = PlacementEvent::Kind;

// The test stands in for the tick threads.
struct Placement : ::testing::Test {
  Admission ask(std::string room, std::string player = {}) {
    ++tickets;
    const Claims claims{.subject = player.empty() ? std::to_string(tickets) : std::move(player),
                        .room = std::move(room)};
    Admission admission{.ticket = tickets, .claims = claims, .destination = placement.place(claims, tickets, now)};
    if (const auto* assigned = std::get_if<RoomAssignment>(&admission.destination))
      admission.session.id = session_id(assigned->lane, 0);
    return admission;
  }

  Admission join(std::string room, std::string player = {}) {
    auto admission = ask(std::move(room), std::move(player));
    EXPECT_FALSE(placement.follow(thread_of(admission), {Kind::arrived, std::make_unique<Admission>(admission)}, now));
    return admission;
  }

  void close(const Admission& last_player, Reason reason) {
    const auto thread = thread_of(last_player);
    EXPECT_FALSE(placement.follow(thread, {.kind = Kind::left, .ticket = last_player.ticket, .reason = reason}, now));
    EXPECT_FALSE(
        placement.follow(thread, {.kind = Kind::room_closed, .room = room_of(last_player).id, .reason = reason}, now));
  }

  Admission hand_back(const Admission& admission) {
    return placement.follow(thread_of(admission), {Kind::misplaced, std::make_unique<Admission>(admission)}, now)
        .value();
  }

  static RoomAssignment room_of(const Admission& admission) { return std::get<RoomAssignment>(admission.destination); }
  static Reason refusal_of(const Admission& admission) { return std::get<Goodbye>(admission.destination).reason; }
  [[nodiscard]] std::size_t thread_of(const Admission& admission) const {
    return lanes.thread_of(room_of(admission).lane);
  }

  Script script;
  Settings settings{script.type(), {.threads = 3, .room_size = 2, .max_rooms = 30, .keys = {test_key}}};
  LaneTable lanes{3, 30};
  RoomPlacement placement{settings, lanes};
  TimePoint now;
  Ticket tickets = 0;
};

TEST_F(Placement, SpreadsABurstOfNewRoomsAndKeepsEachRoomsPlayersTogether) {
  std::vector<std::size_t> threads;
  for (const auto* room : {"a", "b", "a", "c", "d", "b", "e", "f"}) threads.push_back(thread_of(ask(room)));
  EXPECT_THAT(threads, ElementsAre(0, 1, 0, 2, 0, 1, 1, 2));
}

TEST_F(Placement, GivesEachRoomALaneOfItsOwnUntilTheServerIsFull) {
  std::set<Lane> taken;
  for (int room = 0; room < 30; ++room) taken.insert(room_of(join(std::to_string(room))).lane);
  EXPECT_EQ(taken.size(), 30U);
  EXPECT_EQ(refusal_of(ask("one more")), Reason::server_full);
}

TEST_F(Placement, KeepsTheLaneOfAClosedRoomWhileAnybodyIsStillSeatedInIt) {
  const auto watcher = join("final");
  const auto lane = room_of(watcher).lane;
  close(join("final"), Reason::match_over);
  EXPECT_EQ(placement.registry().rooms_in(lane), 1U);
  EXPECT_FALSE(placement.follow(thread_of(watcher),
                                {.kind = Kind::left, .ticket = watcher.ticket, .reason = Reason::match_over}, now));
  EXPECT_EQ(placement.registry().rooms_in(lane), 0U);
}

TEST_F(Placement, PutsANewRoomWhereTheLoadIsLeastButNotOnAThreadThatIsStuckOrFull) {
  EXPECT_EQ(thread_of(join("old")), 0U);
  placement.update(0, {.load = 0.6});
  placement.update(2, {.stuck = true});
  for (int room = 0; room < 10; ++room, now += 3s) EXPECT_EQ(thread_of(join(std::to_string(room))), 1U);
  EXPECT_EQ(thread_of(ask("old")), 0U);
  EXPECT_EQ(thread_of(ask("newer")), 0U);

  placement.update(0, {.stuck = true});
  EXPECT_EQ(refusal_of(ask("newest")), Reason::server_full);
}

TEST_F(Placement, RemembersARoomForAsLongAsPlayersKeepComing) {
  const auto first = ask("final");
  placement.update(thread_of(first), {.load = 0.5});
  for (int second = 0; second < 60; ++second, now += 1s) ASSERT_EQ(room_of(ask("final")).id, room_of(first).id);

  now += 21s;
  EXPECT_NE(thread_of(ask("final")), thread_of(first));
}

TEST_F(Placement, CountsRoomsOnTheirWayAgainstAThreadsShare) {
  for (const std::size_t thread : {1U, 2U}) placement.update(thread, {.load = 0.5});
  for (int room = 0; room < 10; ++room, now += 3s)
    EXPECT_EQ(thread_of(room < 9 ? join(std::to_string(room)) : ask("a")), 0U);
  EXPECT_NE(thread_of(ask("b")), 0U);
}

TEST_F(Placement, RefusesTheNameOfAnEndedMatchEvenToAPlayerWhoWasOnTheirWay) {
  const auto player = join("final");
  const auto late = ask("final");
  close(player, Reason::match_over);
  EXPECT_EQ(refusal_of(ask("final")), Reason::already_ended);
  EXPECT_EQ(refusal_of(hand_back(late)), Reason::already_ended);
}

TEST_F(Placement, OpensARoomThatEmptiedAnewOnTheThreadOfThoseOnTheirWay) {
  const auto player = join("lobby");
  const auto late = ask("lobby");
  close(player, Reason::room_empty);
  placement.update(thread_of(player), {.load = 0.5});

  const auto reopened = room_of(ask("lobby"));
  EXPECT_NE(reopened.id, room_of(player).id);
  EXPECT_EQ(lanes.thread_of(reopened.lane), thread_of(player));
  EXPECT_EQ(room_of(hand_back(late)).id, reopened.id);
}

TEST_F(Placement, TriesAnotherThreadForARoomThatOneWasTooBusyToOpen) {
  const auto refused = join("final");
  placement.update(thread_of(refused), {.load = 0.9});
  close(refused, Reason::overloaded);
  EXPECT_NE(thread_of(ask("final")), thread_of(refused));
}

TEST_F(Placement, FillsUnnamedRoomsOneAtATimeAndReturnsAPlayerToTheirSeat) {
  std::vector<std::string> rooms;
  for (const auto* player : {"a", "b", "c", "d", "e"}) rooms.push_back(room_of(join("", player)).name);
  EXPECT_THAT(rooms, ElementsAre("auto-1", "auto-1", "auto-2", "auto-2", "auto-3"));

  now += 1min;
  EXPECT_EQ(room_of(ask("", "f")).name, "auto-3");
  EXPECT_EQ(room_of(ask("", "a")).name, "auto-1");
  EXPECT_EQ(room_of(ask("auto-2")).name, "auto-2");
}

TEST_F(Placement, LetsNoUnfinishedHandshakeKeepASeatOrGetAnybodyRefused) {
  join("");
  EXPECT_EQ(room_of(ask("")).name, "auto-1");
  for (int count = 0; count < 1000; ++count) ASSERT_NO_THROW(room_of(ask("")));

  now += 2001ms;
  EXPECT_EQ(room_of(ask("")).name, "auto-1");
}

TEST_F(Placement, GivesAPlayerWhoCameTooLateAnotherRoomOnTheirThread) {
  join("");
  const auto slow = ask("");
  now += 3s;
  EXPECT_EQ(room_of(join("")).name, "auto-1");

  const auto room = room_of(hand_back(slow));
  EXPECT_EQ(room.name, "auto-2");
  EXPECT_EQ(lanes.thread_of(room.lane), thread_of(slow));
}

TEST_F(Placement, SendsAResumeToItsSeatsThreadEvenAfterTheSeatHasEnded) {
  join("first");
  const auto player = join("second");
  EXPECT_EQ(placement.registry().lane_of(player.ticket, now), room_of(player).lane);
  close(player, Reason::match_over);
  EXPECT_EQ(lanes.thread_of(placement.registry().lane_of(player.ticket, now + 9min).value()), thread_of(player));
}

TEST(SeveralThreads, SeatABurstOnBadLinksInFullRoomsThatTickApart) {
  const Script script;
  Harness harness{script.type(), {.server = {.room_size = 4}, .tick_threads = 3}};
  for (int count = 0; count < 24; ++count) harness.join({.link = Link::bad()});
  harness.run_for(5s);
  harness.set_step_cost(7ms);  // three such rooms would be too much for one thread
  harness.run_for(2s);

  std::vector<std::pair<std::size_t, std::size_t>> rooms;
  for (const auto& room : harness.rooms()) rooms.emplace_back(room.thread, room.players);
  using Pair = std::pair<std::size_t, std::size_t>;
  EXPECT_THAT(rooms, ElementsAre(Pair{1, 4}, Pair{1, 4}, Pair{2, 4}, Pair{2, 4}, Pair{3, 4}, Pair{3, 4}));
  EXPECT_EQ(harness.metrics().value("tactus_lost_seconds_total"), 0);
  expect_balance(harness.metrics());
}

TEST(SeveralThreads, GiveAPlayerWhoseRoomClosedDuringTheirHandshakeANewOne) {
  const Script script;
  Harness harness{script.type(), {.tick_threads = 2}};
  auto& first = join_and_play(harness).client();
  auto& slow = harness.join({.link = {.latency = 200ms}}).client();
  harness.run_for(800ms);  // welcomed, and not yet heard from
  first.leave();

  ASSERT_TRUE(harness.run_until([&] { return slow.state() != ClientState::connecting; }));
  ASSERT_EQ(slow.state(), ClientState::playing);
  EXPECT_EQ(slow.match()->room, "auto-2");
}

TEST(AutomaticRooms, KeepNobodyWaitingForAPlayerWhoAbandonedTheirHandshake) {
  const Script script;
  Harness harness{script.type(), {.server = {.room_size = 2}}};
  join_and_play(harness);
  auto& vanishing = harness.join({.link = {.latency = 100ms}});
  harness.run_for(350ms);  // placed, and not yet heard from
  vanishing.set_link(dead_link());

  EXPECT_EQ(join_and_play(harness).client().match()->room, "auto-1");
  EXPECT_EQ(harness.rooms().size(), 1U);
}

TEST(AutomaticRooms, TakeWhoeverWasOnTheirWayToOneThatClosed) {
  for (const bool spectate : {false, true}) {
    const Script script;
    Harness harness{script.type(), {.server = {.room_size = 2}}};
    auto& first = join_and_play(harness).client();
    auto& second = join_and_play(harness).client();
    join_and_play(harness);
    first.leave();
    harness.run_for(100ms);
    auto& slow = harness.join({.client = {.spectate = spectate}, .link = {.latency = 200ms}}).client();
    harness.run_for(800ms);
    second.leave();

    ASSERT_TRUE(harness.run_until([&] { return slow.state() != ClientState::connecting; }));
    ASSERT_EQ(slow.state(), ClientState::playing);
    EXPECT_EQ(slow.match()->room, "auto-2");
  }
}

TEST(AGameWhoseConstructorThrows, HasItsRoomsNameRetiredOnAServerWithKeys) {
  int attempts = 0;
  const Script script{
      .open = [&](const RoomSetup&) { throw std::runtime_error{"attempt " + std::to_string(++attempts)}; }};
  Harness harness{script.type(), {.server = {.keys = {test_key}}}};
  for (const auto expected : {Reason::room_crashed, Reason::already_ended}) {
    EXPECT_EQ(run_until_closed(harness, harness.join(with_token({.player = "ada", .room = "final"}))).reason, expected);
  }
  EXPECT_EQ(attempts, 1);
}

}  // namespace
}  // namespace tactus::testing
