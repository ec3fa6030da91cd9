#include <deque>

#include "clerk.hpp"
#include "play.hpp"
#include "tally.hpp"

namespace tactus::testing {
namespace {

struct Moves : ::testing::Test {
  void start(std::size_t threads, GameType game = GameType::of<Clerk>(), ServerOptions options = {}) {
    harness.emplace(std::move(game), HarnessOptions{.server = std::move(options), .tick_threads = threads});
  }
  void open(std::initializer_list<const char*> names) {
    for (const auto* name : names) ASSERT_TRUE(harness->open_room(name, "", 1h).get().ok());
  }
  [[nodiscard]] RoomStatus room(const std::string& name) const {
    const auto rooms = harness->rooms();
    const auto found = std::ranges::find(rooms, name, &RoomStatus::name);
    return found != rooms.end() ? *found : RoomStatus{.thread = 0};
  }
  [[nodiscard]] std::ptrdiff_t neighbours_of(const std::string& name) const {
    return std::ranges::count(harness->rooms(), room(name).thread, &RoomStatus::thread) - 1;
  }
  [[nodiscard]] double metric(const char* name) const { return harness->metrics().value(name); }

  // It checks the ledger on the way.
  void pass(Duration span) {
    for (const auto end = harness->now() + span; harness->now() < end;) {
      harness->run_for(50ms);
      expect_balance(harness->metrics());
    }
  }

  std::optional<Harness> harness;
};

TEST_F(Moves, TakeTheNeighboursOfASlowRoomAwayAndTheyLoseNothingMore) {
  start(2);
  open({"slow", "a", "b", "c", "d", "e"});
  harness->set_room_step_cost("slow", 100ms);
  pass(2s);
  EXPECT_EQ(neighbours_of("slow"), 0);
  open({"new", "newer"});

  const auto lost = metric("tactus_lost_seconds_total") * 60 - static_cast<double>(room("slow").ledger.lost);
  const auto moves = metric("tactus_room_moves_total");
  pass(60s);
  EXPECT_NEAR(metric("tactus_lost_seconds_total") * 60 - static_cast<double>(room("slow").ledger.lost), lost, 0.01);
  EXPECT_EQ(metric("tactus_room_moves_total"), moves);
}

TEST_F(Moves, TakeASlowRoomToAThreadThatIsFree) {
  start(3);
  open({"slow", "gone", "other", "a", "gone too", "another", "b"});
  for (const auto* name : {"gone", "gone too"}) harness->close_room(name).get();
  ASSERT_EQ(neighbours_of("slow"), 2);
  harness->set_room_step_cost("slow", 100ms);
  pass(3s);
  EXPECT_EQ(neighbours_of("slow"), 0);
  EXPECT_EQ(metric("tactus_room_moves_total"), 1);
}

TEST_F(Moves, GatherSlowRoomsWhenEveryThreadHasOne) {
  start(2);
  open({"slow", "slower", "a", "b", "c"});
  ASSERT_NE(room("slow").thread, room("slower").thread);
  harness->set_room_step_cost("slow", 50ms);
  harness->set_room_step_cost("slower", 100ms);
  pass(5s);
  EXPECT_EQ(room("slow").thread, room("slower").thread);
  EXPECT_EQ(neighbours_of("slow"), 1);
}

TEST_F(Moves, EvenOutLoadAndThenRest) {
  start(2);
  open({"a", "1", "b", "2", "c", "3", "d", "4"});
  ASSERT_EQ(room("a").thread, room("d").thread);
  for (const auto* name : {"a", "b", "c", "d"}) harness->set_room_step_cost(name, 3ms);
  pass(60s);
  EXPECT_NEAR(metric("tactus_busiest_thread_load_ratio"), 0.36, 0.03);
  EXPECT_EQ(metric("tactus_room_moves_total"), 2);
  EXPECT_EQ(metric("tactus_lost_seconds_total"), 0);
}

TEST_F(Moves, AreNotMadeForOneHiccupNorForAGameThatHasNotAgreed) {
  for (const bool agrees : {true, false}) {
    auto game = GameType::of<Clerk>();
    game.moves_between_threads = agrees;
    start(2, game);
    open({"slow", "a", "b"});
    harness->set_room_step_cost("slow", 2s);
    pass(100ms);
    if (agrees) harness->set_room_step_cost("slow", 0ms);
    pass(10s);
    EXPECT_EQ(metric("tactus_room_moves_total"), 0);
  }
}

TEST_F(Moves, DoNotLetARepeatedOpenMakeTheRoomTwice) {
  for (auto wait = 0ms; wait < 1s; wait += 50ms) {
    start(2);
    open({"slow", "other", "a", "another", "b"});
    harness->set_room_step_cost("slow", 100ms);
    harness->run_for(wait);
    for (const auto* name : {"c", "d", "e", "f", "g", "h", "a", "b"}) harness->open_room(name);
    pass(3s);
    EXPECT_EQ(harness->rooms().size(), 11U) << wait.count();
  }
}

TEST_F(Moves, KeepTheOrderOfTheBackendsMessages) {
  start(2);
  open({"slow", "other", "a"});
  harness->set_room_step_cost("slow", 100ms);
  std::vector<std::string> expected;
  for (int id = 0; id < 300; ++id, harness->run_for(10ms)) {
    harness->send_message("a", std::to_string(id), "");
    expected.push_back(std::to_string(id) + "=");
  }
  pass(1s);
  EXPECT_EQ(metric("tactus_room_moves_total"), 1);
  EXPECT_EQ(harness->game<Clerk>("a")->log, expected);
}

// Players keep coming, on links that reorder them, so some are halfway in at each move and some have another lane.
TEST_F(Moves, LoseNoPlayerOrCommandOfRoomsThatAreFillingUp) {
  for (int slow_from = 20; slow_from < 32; ++slow_from) {
    SCOPED_TRACE(slow_from);
    auto game = GameType::of<Tally>();
    game.moves_between_threads = true;
    start(2, game, {.mode = slow_from % 2 == 0 ? Mode::snapshot : Mode::lockstep, .room_size = 3, .max_load = 1});
    open({"slow"});
    std::vector<HarnessPlayer*> players;
    std::uint64_t commands = 0;
    for (int round = 0; round < 60; ++round, harness->run_for(53ms)) {
      if (round == slow_from) harness->set_room_step_cost("slow", 40ms);
      const auto name = round % 2 == 0 && round < 48 ? "named " + std::to_string(round / 2 % 8) : "";
      players.push_back(&harness->join(
          {.client = {.room = name}, .link = {.latency = round % 3 == 0 ? 5ms : 120ms}, .display_hz = 0}));
      auto& client = players[static_cast<std::size_t>(round) / 2]->client();
      if (client.state() == ClientState::playing && client.send_command("log") == SendResult::queued) ++commands;
    }
    pass(3s);

    std::uint64_t confirmed = 0;
    for (auto* player : players) {
      EXPECT_EQ(player->client().state(), ClientState::playing) << name_of(player->client().ending().reason);
      EXPECT_EQ(player->client().stats().resumes, 0U);
      confirmed += player->client().stats().commands_confirmed;
    }
    EXPECT_EQ(confirmed, commands);
    EXPECT_GE(metric("tactus_room_moves_total"), 3);
    EXPECT_EQ(metric("tactus_clients"), 60);
    EXPECT_EQ(metric("tactus_desyncs_total"), 0);
  }
}

TEST_F(Moves, AreNotSeenByThePlayersWhoCanStillResume) {
  start(2, GameType::of<Clerk>(), {.client_timeout = 2s});
  open({"a", "1", "b", "2", "c"});
  std::deque<Watcher> watchers;
  std::vector<HarnessPlayer*> players;
  for (const auto* name : {"a", "b", "c"})
    players.push_back(&join_and_play(
        *harness,
        {.client = {.room = name}, .link = Link::broadband(), .on_frame = watchers.emplace_back().on_frame()}));
  for (const auto* name : {"a", "b", "c"}) harness->set_room_step_cost(name, 3500us);
  pass(20s);
  EXPECT_GE(metric("tactus_room_moves_total"), 1);
  for (const auto& watcher : watchers) watcher.expect_smooth();

  for (auto* player : players) player->set_link(dead_link());
  pass(16s);
  for (auto* player : players) player->set_link(Link::broadband());
  pass(3s);
  EXPECT_EQ(metric("tactus_clients"), 3);
}

TEST_F(Moves, DoNotKeepAPlayerFromLearningWhyTheirSeatEndedBefore) {
  start(2);
  open({"neighbour", "1", "a"});
  auto& player = join_and_play(*harness, {.client = {.name = "ada", .room = "a"}});
  player.set_link(dead_link());
  ASSERT_TRUE(harness->kick("a", "ada").get().ok());
  harness->close_room("1").get();
  const auto thread = room("a").thread;
  harness->set_room_step_cost("a", 100ms);
  pass(12s);
  ASSERT_NE(room("a").thread, thread);
  player.set_link(Link::lan());
  EXPECT_EQ(name_of(run_until_closed(*harness, player).reason), "kicked");
}

TEST_F(Moves, AreNotNeededToAdmitEverybodyWhileOneThreadIsFree) {
  const Script script;
  start(2, script.type());
  join_and_play(*harness, {.client = {.room = "heavy"}});
  harness->set_room_step_cost("heavy", 16ms);
  for (int count = 0; count < 40; ++count, harness->run_for(count < 20 ? 150ms : 0ms))
    harness->join({.client = {.room = std::to_string(count)}, .link = {.latency = 100ms}});
  pass(5s);
  EXPECT_EQ(metric("tactus_joins_refused_total"), 0);
  EXPECT_EQ(metric("tactus_clients"), 41);
}

TEST_F(Moves, AreNotNeededToAdmitAPlayerWhoseThreadFilledUpDuringTheJoin) {
  const Script script;
  start(2, script.type());
  for (const auto* name : {"heavy", "light"}) join_and_play(*harness, {.client = {.room = name}});
  harness->set_room_step_cost("light", 1ms);
  pass(3s);
  auto& late = harness->join({.client = {.room = "late", .connect_timeout = 30s}, .link = {.latency = 1s}});
  pass(3100ms);
  harness->set_room_step_cost("heavy", 100ms);
  ASSERT_TRUE(harness->run_until([&] { return late.client().state() != ClientState::connecting; }));
  EXPECT_EQ(late.client().ending().reason, Reason::none);
  pass(70s);
  EXPECT_EQ(room("late").thread, room("light").thread);
  EXPECT_EQ(room("late").players, 1U);
}

}  // namespace
}  // namespace tactus::testing
