#include "play.hpp"

namespace tactus::testing {
namespace {

struct Inputs : ::testing::Test {
  Inputs() {
    script.step = [this](Tick& tick) {
      for (const auto& input : tick.inputs()) {
        seen.push_back(input);
        presses += input.presses[0];
      }
      for (const auto& command : tick.commands()) commands.emplace_back(command.data);
    };
  }

  // How long a change of the controls takes to reach a step, on average.
  Duration measure_latency(HarnessPlayer& player) {
    constexpr int rounds = 40;
    Duration total{};
    for (int round = 0; round < rounds; ++round) {
      harness.run_for(37ms);
      const double value = round % 2;
      const auto began = harness.now();
      player.client().set_input({.axes = {value * 2 - 1}});
      EXPECT_TRUE(harness.run_until([&] { return seen.back().axes[forward] == value * 2 - 1; }));
      total += harness.now() - began;
    }
    return total / rounds;
  }

  Script script;
  std::vector<PlayerInput> seen;
  int presses = 0;
  std::vector<std::string> commands;
  Harness harness{script.type()};
};

TEST_F(Inputs, CountEveryTapOnceThoughEachIsShorterThanATick) {
  int frames = 0;
  join_and_play(harness,
                {.link = Link::bad(), .display_hz = 240, .on_frame = [&](Client& client, const Frame&, TimePoint) {
                   if (frames < 2000) client.set_input({.buttons = ++frames % 2 == 1 ? 1U : 0U});
                 }});
  harness.run_for(12s);
  EXPECT_EQ(presses, 1000);
}

TEST_F(Inputs, KeepPressesMadeDuringAnOutageOrAServerStall) {
  auto& player = join_and_play(harness, {.link = Link::wifi()});
  const auto tap = [&](int count) {
    for (int done = 0; done < count; ++done) {
      player.client().set_input({.buttons = 1});
      player.client().set_input({});
      harness.run_for(5ms);
    }
  };
  player.set_link(dead_link());
  tap(600);
  player.set_link(Link::wifi());
  harness.stall_server(2s);
  tap(600);
  harness.run_for(2s);
  EXPECT_EQ(presses, 1200);
}

TEST_F(Inputs, GoNeutralAQuarterSecondAfterAClientFallsSilent) {
  auto& player = join_and_play(harness);
  player.client().set_input({.axes = {1, 1.5}, .buttons = 2});
  harness.run_for(1s);
  player.pause(5s);
  seen.clear();
  harness.run_for(1s);

  const auto held =
      std::ranges::count_if(seen, [](const auto& input) { return input.axes[forward] == 1 && input.held[1]; });
  EXPECT_GE(held, 15);
  EXPECT_LE(held, 17);
  EXPECT_EQ(seen.back().axes[forward], 0);
  EXPECT_TRUE(seen.back().held.none());
  EXPECT_NEAR(seen.back().axes[aim], 1.5, 0.001);
}

TEST_F(Inputs, GoNeutralWhenAGameStopsCallingThoughItsNetworkThreadGoesOn) {
  auto& player = join_and_play(harness, {.client = {.network_thread = true}});
  player.client().set_input({.axes = {1}, .buttons = 2});
  harness.run_for(1s);
  player.pause(30s);
  harness.run_for(200ms);
  EXPECT_EQ(seen.back().axes[forward], 1);
  harness.run_for(100ms);
  EXPECT_EQ(seen.back().axes[forward], 0);
  EXPECT_TRUE(seen.back().held.none());
  player.client().set_input({.axes = {-1}});
  harness.run_for(100ms);
  EXPECT_EQ(seen.back().axes[forward], -1);
}

TEST_F(Inputs, ReachEveryStepInOrderOverJitterAndLoss) {
  int frames = 0;
  join_and_play(harness, {.link = Link::wifi(), .on_frame = [&](Client& client, const Frame&, TimePoint) {
                            client.set_input({.axes = {++frames % 100 / 100.0}});
                          }});
  harness.run_for(3s);
  seen.clear();
  harness.run_for(20s);

  int even_steps = 0;
  for (std::size_t index = 1; index < seen.size(); ++index) {
    const auto advance = (std::lround(100 * (seen[index].axes[forward] - seen[index - 1].axes[forward])) + 100) % 100;
    ASSERT_LT(advance, 10) << "an older input followed a newer one";
    even_steps += advance == 1 ? 1 : 0;
  }
  EXPECT_GT(even_steps, 0.88 * static_cast<double>(seen.size()));
}

TEST_F(Inputs, LeadByLittleMoreThanTheLatencyAndFollowItBack) {
  // The slowest packet, half a tick of waiting for the next, and a frame each of sampling, sending and slack.
  constexpr Duration bound = 30ms + 8ms + 3 * 4ms;
  auto& player = join_and_play(harness, {.link = Link::broadband(), .display_hz = 240});
  harness.run_for(3s);
  EXPECT_LT(measure_latency(player), bound);

  player.set_link({.latency = 325ms});
  harness.run_for(2s);
  player.set_link(Link::broadband());
  harness.run_for(3s);
  EXPECT_LT(measure_latency(player), bound);

  harness.stall_server(2s);
  harness.run_for(2s + 200ms);
  EXPECT_LT(measure_latency(player), bound);
}

TEST_F(Inputs, GainNothingFromAFastClock) {
  join_and_play(harness, {.clock_speed = 1.5}).client().set_input({.axes = {1}});
  harness.run_for(2s);
  seen.clear();
  harness.run_for(10s);
  EXPECT_EQ(std::ranges::count_if(seen, [](const auto& input) { return input.axes[forward] == 1; }), 600);
}

TEST_F(Inputs, CommandsArriveOnceAndInOrderAcrossAnOutageAndTheirQueueIsBounded) {
  auto& player = join_and_play(harness, {.link = Link::bad()});
  player.set_link(dead_link());
  std::vector<std::string> sent;
  while (player.client().send_command(std::to_string(sent.size())) == SendResult::queued)
    sent.push_back(std::to_string(sent.size()));
  EXPECT_EQ(sent.size(), 1024U);
  EXPECT_EQ(player.client().send_command("more"), SendResult::queue_full);

  harness.run_for(2s);
  player.set_link(Link::bad());
  harness.run_for(8s);
  EXPECT_EQ(commands, sent);
  EXPECT_EQ(player.client().stats().commands_confirmed, 1024U);
}

TEST_F(Inputs, TheLargestCommandArrivesWholeAndOneByteMoreIsAnError) {
  auto& player = harness.join({.link = Link::bad()});
  EXPECT_EQ(player.client().send_command("early"), SendResult::not_playing);
  ASSERT_TRUE(harness.run_until([&] { return player.client().state() == ClientState::playing; }));

  std::string largest;
  while (largest.size() < max_message_bytes) largest += static_cast<char>(largest.size() % 251);
  EXPECT_EQ(player.client().send_command(largest + 'x'), SendResult::too_large);
  EXPECT_EQ(player.client().send_command(largest), SendResult::queued);
  EXPECT_EQ(player.client().send_command(""), SendResult::queued);
  harness.run_for(5s);
  EXPECT_THAT(commands, ElementsAre(largest, ""));
}

}  // namespace
}  // namespace tactus::testing
