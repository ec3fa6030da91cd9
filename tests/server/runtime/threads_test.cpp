// Several tick threads, and workers.
#include <deque>
#include <future>
#include <set>

#include <tactus/server.hpp>

#include "play.hpp"
#include "real_time.hpp"

namespace tactus::testing {
namespace {

struct Threads : ::testing::Test {
  void start() {
    server.emplace(game, options);
    server->start();
  }

  Client& connect(const std::string& player, const std::string& room) {
    const auto token = mint_token(test_key, {.player = player, .room = room});
    return clients.emplace_back(
        ClientOptions{.server = server->address(), .token = token, .network_thread = true, .connect_timeout = 30s});
  }

  Reason outcome_of(Client& client) {
    EXPECT_TRUE(eventually([&] {
      client.poll();
      return client.state() != ClientState::connecting;
    }));
    return client.ending().reason;
  }

  Script script;
  GameType game = script.type();
  ServerOptions options{.listen = "127.0.0.1:0", .admin = "", .threads = 3, .room_size = 2, .keys = {test_key}};
  std::optional<Server> server;
  std::deque<Client> clients;
};

TEST_F(Threads, PartASlowRoomFromTheOthersWhosePlayersPlayOn) {
  script.step = [](Tick& tick) {
    if (tick.inputs().size() == 2) std::this_thread::sleep_for(40ms);
  };
  game.moves_between_threads = true;
  options.threads = 2;
  options.max_load = 1;
  start();
  for (const auto* room : {"slow", "a", "b", "c", "d"}) ASSERT_EQ(outcome_of(connect(room, room)), Reason::none);
  ASSERT_EQ(outcome_of(connect("second", "slow")), Reason::none);

  std::uint64_t sent = 0;
  const auto send_to_all = [&] {
    for (auto& client : clients) EXPECT_EQ(client.send_command("hello"), SendResult::queued);
    ++sent;
    std::this_thread::sleep_for(20ms);
  };
  ASSERT_TRUE(eventually([&] { return send_to_all(), server->metrics().value("tactus_room_moves_total") > 0; }));
  send_to_all();
  for (auto& client : clients)
    EXPECT_TRUE(eventually([&] { return client.poll(), client.stats().commands_confirmed == sent; }));
  expect_balance(server->metrics());
  EXPECT_EQ(server->metrics().value("tactus_resumes_total"), 0);
}

TEST_F(Threads, ShareOnePortAndKeepEachRoomOnOneOfThem) {
  script.step = [](Tick& tick) {
    if (!tick.commands().empty()) tick.end_match("over");
  };
  start();
  for (int player = 0; player < 12; ++player) connect(std::to_string(player), "room " + std::to_string(player % 6));
  for (auto& client : clients) ASSERT_EQ(outcome_of(client), Reason::none);

  ASSERT_TRUE(eventually([&] { return server->metrics().value("tactus_clients") == 12; }));
  std::set<std::size_t> threads;
  for (const auto& room : server->rooms()) threads.insert(room.thread);
  EXPECT_EQ(server->rooms().size(), 6U);
  EXPECT_THAT(threads, ElementsAre(1, 2, 3));
  expect_balance(server->metrics());
  EXPECT_EQ(outcome_of(connect("third", "room 4")), Reason::room_full);

  ASSERT_EQ(clients[5].send_command("end"), SendResult::queued);
  ASSERT_TRUE(reaches(clients[11], ClientState::closed));
  EXPECT_EQ(outcome_of(connect("again", "room 5")), Reason::already_ended);
}

TEST_F(Threads, GoOnAndTakeTheNewRoomsWhileOneIsStuck) {
  std::promise<void> release;
  script.step = [released = release.get_future().share()](Tick& tick) {
    if (!tick.commands().empty()) released.wait();
  };
  options.threads = 2;
  options.stuck_after = 1s;
  start();
  ASSERT_EQ(outcome_of(connect("ada", "tar pit")), Reason::none);
  ASSERT_EQ(clients[0].send_command("hang"), SendResult::queued);
  EXPECT_TRUE(eventually([&] { return server->metrics().value("tactus_loop_silence_seconds") > 1.5; }));

  for (const auto* room : {"a", "b", "c"}) EXPECT_EQ(outcome_of(connect("bob", room)), Reason::none);
  release.set_value();
}

TEST_F(Threads, StopByThemselvesWhenADrainsLastRoomHasClosed) {
  start();
  ASSERT_EQ(outcome_of(connect("ada", "last")), Reason::none);
  server->drain(1h);
  ASSERT_TRUE(eventually([&] {
    clients[0].poll();
    return clients[0].closing_time().has_value();
  }));
  EXPECT_TRUE(
      eventually([&] { return outcome_of(connect("bob", std::to_string(clients.size()))) == Reason::draining; }));
  EXPECT_TRUE(server->running());
  clients.clear();
  EXPECT_TRUE(eventually([&] { return !server->running(); }));
  EXPECT_FALSE(server->stop(30s).stuck);
}

TEST_F(Threads, KeepTickingWhileAWorkerIsBusy) {
  std::promise<void> release;
  game.work = [released = release.get_future().share()](std::string_view request) {
    released.wait();
    return std::string{request} + " done";
  };
  script.step = [](Tick& tick) {
    if (!tick.joins().empty()) tick.start_job(7, "path");
    for (const auto& result : tick.job_results()) tick.end_match(std::to_string(result.id) + std::string{result.data});
  };
  start();
  auto& client = connect("ada", "a");
  EXPECT_TRUE(eventually([&] { return server->metrics().value("tactus_ticks_total") > 20; }));
  release.set_value();
  ASSERT_TRUE(reaches(client, ClientState::closed));
  EXPECT_EQ(client.ending().text, "7path done");
  EXPECT_FALSE(server->stop(30s).stuck);
}

TEST_F(Threads, TakeNewKeysButNoBadOnes) {
  start();
  EXPECT_THROW(server->set_keys({}), std::invalid_argument);
  EXPECT_THROW(server->set_keys({"short"}), std::invalid_argument);
  ASSERT_EQ(outcome_of(connect("ada", "a")), Reason::none);
  server->set_keys({generate_key()});
  EXPECT_EQ(outcome_of(connect("bob", "a")), Reason::wrong_key);
  EXPECT_EQ(outcome_of(clients[0]), Reason::none);
}

}  // namespace
}  // namespace tactus::testing
