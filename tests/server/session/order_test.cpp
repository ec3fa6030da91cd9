// A step gets what a player did in the order in which they did it, and a room bears what a step may send.

#include <tactus/offline.hpp>

#include "play.hpp"
#include "tally.hpp"

namespace tactus::testing {
namespace {

struct Order : ::testing::Test {
  // As a game should, it takes a step's commands before its presses.
  Order() {
    script.step = [this](Tick& tick) {
      actions.append(tick.commands().size(), 'c');
      for (const auto& input : tick.inputs()) {
        actions.append(input.presses[0], 'p');
        actions.append(input.presses[1], 'j');
        inputs.push_back(input);
      }
    };
    game.schema.peak_axes = {"forward"};
    game.schema.max_press_age = {{"jump", 1s}};
  }

  static void tap(Client& client, Input input) {
    client.set_input(input);
    input.buttons.reset();
    client.set_input(input);
  }

  // Now and then, and sometimes on neighbouring frames.
  void act_at_random(Client& client) {
    if (!random.chance(0.2)) return;
    made += random.chance(0.5) ? 'c' : 'p';
    if (made.back() == 'p') return tap(client, {.buttons = 1});
    EXPECT_EQ(client.send_command(std::string(random.chance(0.9) ? 8 : 1500, 'x')), SendResult::queued);
  }

  // At 240 frames a second.
  void play(const Link& link, const std::function<void(Client&, int)>& each_frame, int frames) const {
    Harness harness{game};
    int frame = 0;
    join_and_play(harness, {.link = link, .display_hz = 240, .on_frame = [&](Client& client, const Frame&, TimePoint) {
                              if (client.state() == ClientState::playing && frame < frames) each_frame(client, frame++);
                            }});
    harness.run_for(frames * 1s / 240 + 10s);
  }

  Script script;
  GameType game = script.type();
  Random random{1};
  std::string made;
  std::string actions;
  std::vector<PlayerInput> inputs;
};

TEST_F(Order, OfCommandsAndPressesIsKept) {
  for (const auto& link : {Link::wifi(), Link::bad(), Link::cellular()})
    play(
        link,
        [&](Client& client, int frame) {
          if (frame % 2 == 0) act_at_random(client);
        },
        5000);
  EXPECT_EQ(actions, made);
}

TEST_F(Order, OfCommandsAndPressesIsKeptOffline) {
  TimePoint now;
  OfflineRoom room{game, {.clock = [&] { return now; }}};
  auto client = room.join();
  for (int frame = 0; frame < 3000; ++frame) {
    client.frame(now += 4ms);
    if (client.state() == ClientState::playing && frame < 2000) act_at_random(client);
  }
  EXPECT_EQ(actions, made);
}

TEST_F(Order, HoldsUpAPressBehindALongCommandButNoAxis) {
  play(
      {.latency = 20ms, .bytes_per_second = 20'000, .queue = 2s},
      [](Client& client, int frame) {
        if (frame == 240) static_cast<void>(client.send_command(std::string(max_message_bytes, 'x')));
        if (frame == 241) client.set_input({.axes = {1}, .buttons = 1});
      },
      300);
  const auto moved = std::ranges::find_if(inputs, [](const auto& input) { return input.axes[forward] == 1; });
  const auto pressed = std::ranges::find_if(inputs, [](const auto& input) { return input.held[0]; });
  ASSERT_NE(pressed, inputs.end());
  EXPECT_EQ(pressed->presses[0], 1);
  EXPECT_GT(pressed - moved, 20);
  EXPECT_EQ(actions, "cp");
}

TEST_F(Order, GivesAClickInAFastTurnItsOwnAim) {
  std::vector<double> aims;
  play(
      Link::wifi(),
      [&](Client& client, int frame) {
        client.set_input({.axes = {0, 0.05 * (frame % 120)}, .buttons = frame % 47 == 0 ? 1U : 0U});
        if (frame % 47 == 0) aims.push_back(0.05 * (frame % 120));
      },
      5000);
  std::erase_if(inputs, [](const auto& input) { return input.presses[0] == 0; });
  ASSERT_EQ(inputs.size(), aims.size());
  for (std::size_t click = 0; click < aims.size(); ++click) EXPECT_NEAR(inputs[click].axes[aim], aims[click], 0.002);
}

TEST_F(Order, GivesAStepEachFlickOfAPeakAxisOnce) {
  play(
      Link::wifi(), [](Client& client, int frame) { client.set_input({.axes = {frame % 47 == 5 ? -1.0 : 0}}); }, 4700);
  const auto flicks = [&] {
    return std::ranges::count(inputs, -1, [](const auto& input) { return input.axes[forward]; });
  };
  // One whose release is late lasts until that comes.
  EXPECT_LT(flicks(), 110);
  inputs.erase(std::unique(inputs.begin(), inputs.end(),
                           [](const auto& left, const auto& right) { return left.axes == right.axes; }),
               inputs.end());
  EXPECT_EQ(flicks(), 100);
}

TEST_F(Order, DropsOnlyThePressesThatAnOutageMadeTooOld) {
  Harness harness{game};
  auto& player = join_and_play(harness, {.link = Link::broadband()});
  harness.run_for(2s);
  player.set_link(dead_link());
  for (int frame = 0; frame < 500; ++frame, harness.run_for(10ms))
    tap(player.client(), {.axes = {0, 0.01 * frame}, .buttons = frame % 50 == 25 ? 3U : 0U});
  player.set_link(Link::broadband());
  harness.run_for(1s);
  EXPECT_EQ(std::ranges::count(actions, 'p'), 10);
  EXPECT_EQ(std::ranges::count(actions, 'j'), 2);
  EXPECT_EQ(harness.metrics().value("tactus_stale_presses_total"), 8);
  EXPECT_EQ(player.client().stats().stale_presses, 8U);
}

TEST_F(Order, KnowsTheAgeOfAPressThatWasMadeWhileReconnecting) {
  Harness harness{game};
  auto& player = join_and_play(harness, {.link = Link::broadband()});
  player.set_link(dead_link());
  for (int second = 0; second < 24; ++second, harness.run_for(1s)) tap(player.client(), {.buttons = 2});
  harness.run_for(1s);
  player.set_link(Link::broadband());
  harness.run_for(5s);
  EXPECT_EQ(player.client().stats().resumes, 1U);
  EXPECT_EQ(player.client().stats().stale_presses, 24U);
}

TEST(AStalePress, IsPredictedNoLonger) {
  auto game = GameType::of<Tally>();
  game.schema.max_press_age = {{"fire", 200ms}};
  Harness harness{game, {.server = {.mode = Mode::lockstep}}};
  auto& player = join_and_play(harness, {.client = {.max_rollback = 400ms}, .link = {.latency = 50ms}});
  player.set_link(dead_link());
  player.client().set_input({.buttons = 1});
  harness.run_for(2s);
  player.set_link({.latency = 50ms});
  harness.run_for(3s);
  const auto before = player.client().stats();
  harness.run_for(3s);
  EXPECT_EQ(before.stale_presses, 1U);
  EXPECT_EQ(player.client().stats().mispredictions, before.mispredictions);
}

TEST(AFloodOfCommands, ThatTheGamePassesOnSlowsItsSenderAndDropsNobody) {
  Harness harness{GameType::of<Tally>()};
  auto& victim = join_and_play(harness, {.link = {.latency = 25ms, .bytes_per_second = 16'000}});
  auto& flooder = join_and_play(harness, {.on_frame = [](Client& client, const Frame&, TimePoint) {
                                  while (client.send_command(std::string(1000, 'x')) == SendResult::queued) {
                                  }
                                }});
  harness.run_for(1min);
  EXPECT_EQ(harness.metrics().value("tactus_disconnects_total"), 0);
  EXPECT_LT(flooder.client().stats().commands_confirmed, 1500U);
  ASSERT_EQ(victim.client().send_command("hello"), SendResult::queued);
  EXPECT_TRUE(harness.run_until([&] { return victim.client().stats().commands_confirmed == 1; }));
}

TEST(OnePlayersOutage, SlowsNobodyElsesCommands) {
  const Script script{.step = [](Tick& tick) { tick.emit(std::string(200, 'e')); }};
  Harness harness{script.type()};
  join_and_play(harness).set_link(dead_link());
  auto& client = join_and_play(harness).client();
  for (int count = 0; count < 500; ++count) {
    ASSERT_EQ(client.send_command(std::string(1000, 'x')), SendResult::queued);
    harness.run_for(50ms);
    ASSERT_LE(client.stats().commands_sent - client.stats().commands_confirmed, 1U);
  }
}

TEST(AllThatAStepMayEmit, ReachesAHealthyClient) {
  for (const auto& [count, bytes] : {std::pair<std::size_t, std::size_t>{256, max_message_bytes}, {40'000, 64}}) {
    const Script script{.step = [count = count, bytes = bytes](Tick& tick) {
      for (std::size_t event = 0; tick.number() == 120 && event < count; ++event) tick.emit(std::string(bytes, 'e'));
    }};
    Harness harness{script.type()};
    std::size_t events = 0;
    auto& player = join_and_play(
        harness, {.link = Link::broadband(),
                  .on_frame = [&](Client&, const Frame& frame, TimePoint) { events += frame.events().size(); }});
    harness.run_for(30s);
    EXPECT_EQ(player.client().ending().reason, Reason::none);
    EXPECT_EQ(events, count);
  }
}

}  // namespace
}  // namespace tactus::testing
