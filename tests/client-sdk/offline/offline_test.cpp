#include <tactus/offline.hpp>

#include "play.hpp"
#include "stopwatch_game.hpp"

namespace tactus::testing {
namespace {

struct Offline : ::testing::Test {
  // Draws a frame of each client at 144 Hz, and returns the last one's events.
  std::vector<std::string> draw(Duration span, const std::vector<Client*>& clients) {
    std::vector<std::string> events;
    for (const auto end = now + span; now < end; now += period) {
      for (auto* client : clients) latest = &client->frame(now + period);
      for (const auto& event : latest->events()) events.emplace_back(event.data);
      meter.observe(*clients.back(), *latest, now + period, 0, seen);
    }
    return events;
  }

  static constexpr Duration period = Duration{1s} / 144;
  TimePoint now;
  OfflineRoom room{GameType::of<Stopwatch>(), {.room_size = 2, .clock = [this] { return now; }}};
  const Frame* latest = nullptr;
  SmoothnessMeter meter;
  Smoothness seen;
};

TEST_F(Offline, PlayersShareOneGameAndSeeItEvenlyAndAtOnce) {
  auto first = room.join({.name = "ada"});
  auto second = room.join({.name = "bo"});
  EXPECT_EQ(first.state(), ClientState::connecting);
  draw(10s, {&second, &first});

  EXPECT_EQ(first.game<Stopwatch>(), second.game<Stopwatch>());
  EXPECT_EQ(second.match()->player, 1);
  EXPECT_EQ(latest->players()[1].name, "bo");
  EXPECT_NEAR(latest->room().number(clock_field), 10, 0.02);
  EXPECT_LT(seen.judder.at(1), 1e-3);
  EXPECT_LE(seen.starved_share(), 0.001);

  second.set_input({.buttons = 1});
  second.set_input({});
  ASSERT_EQ(second.send_command("job"), SendResult::queued);
  EXPECT_THAT(draw(56ms, {&second, &first}), ElementsAre("job", "job done"));
  EXPECT_EQ(latest->own_entity()->integer(level), 1);
  EXPECT_TRUE(second.frame(now).entities().empty());  // it is hidden from them
  EXPECT_EQ(second.stats().commands_confirmed, 1U);
}

TEST_F(Offline, PausesAndLosesTheTimeOfALongStall) {
  auto client = room.join();
  draw(1s, {&client});
  ASSERT_EQ(client.send_command("pause"), SendResult::queued);
  draw(5s, {&client});
  EXPECT_TRUE(latest->paused());
  EXPECT_NEAR(to_seconds(client.stats().server_paused), 5, 0.05);

  ASSERT_EQ(client.send_command("go"), SendResult::queued);
  draw(1s, {&client});
  now += 1min;
  draw(1s, {&client});
  EXPECT_NEAR(latest->room().number(clock_field), 3.25, 0.05);
  EXPECT_NEAR(to_seconds(client.stats().server_lost), 59.75, 0.05);
}

TEST_F(Offline, RefusesAndFreesSeatsAsAServerDoes) {
  auto first = room.join();
  auto unwanted = room.join({.name = "unwanted"});
  EXPECT_EQ(room.join().ending().reason, Reason::room_full);
  auto watcher = room.join({.spectate = true});
  draw(100ms, {&unwanted, &first, &watcher});
  EXPECT_EQ(unwanted.ending().reason, Reason::refused_by_game);
  EXPECT_EQ(unwanted.ending().text, "not you");
  EXPECT_EQ(watcher.send_command("end"), SendResult::not_playing);

  auto last = room.join();
  draw(100ms, {&last});
  ASSERT_EQ(last.send_command("end"), SendResult::queued);
  last.leave();
  EXPECT_THAT(draw(100ms, {&watcher, &first}), ElementsAre("end"));
  EXPECT_EQ(first.ending().text + watcher.ending().text, "overover");
  EXPECT_EQ(room.join().ending().reason, Reason::already_ended);
}

TEST_F(Offline, ClosesWithTheErrorOfAGameThatThrows) {
  auto client = OfflineRoom{GameType::of<Stopwatch>(), {.clock = [this] { return now; }}}.join();
  draw(100ms, {&client});
  ASSERT_EQ(client.send_command("throw"), SendResult::queued);
  draw(100ms, {&client});
  EXPECT_EQ(client.ending().reason, Reason::room_crashed);
  EXPECT_EQ(client.ending().text, "as asked");
  EXPECT_THROW(OfflineRoom(GameType::of<Stopwatch>(), {.game_options = {{"size", "1"}}}), std::invalid_argument);
}

}  // namespace
}  // namespace tactus::testing
