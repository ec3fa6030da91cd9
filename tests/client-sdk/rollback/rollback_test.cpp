// Rollback over links, and when the machine or the game lets it down.
#include "hockey.hpp"
#include "play.hpp"
#include "rollback_drills.hpp"
#include "tally.hpp"

namespace tactus::testing {
namespace {

TEST(Rollback, ShowsAPressAtOnceAndLetsASlowerLinkTieADeadHeat) {
  for (const auto& link : {Link::broadband(), Link::wifi()}) {
    const auto duel = measure_duel(link, {.max_rollback = 400ms}, 60s, 1);
    EXPECT_EQ(duel.signals, 120);
    EXPECT_LE(duel.press_to_screen_seconds.at(0.5), 0.034);
    EXPECT_LT(duel.split_heats, 12);
    EXPECT_LT(duel.undone, 3);
    EXPECT_EQ(duel.events, 240);
    EXPECT_EQ(duel.events_twice + duel.events_cancelled, 0);
    EXPECT_EQ(duel.stats.desyncs, 0U);
    EXPECT_LE(duel.judder.at(0.99), 0.005);
  }
}

TEST(Rollback, TurnsInputDelayAndLatencyBeyondItsLimitIntoTheSameWait) {
  const auto wait = [](const Link& link, Duration max_rollback, Duration input_delay) {
    const auto duel = measure_duel(link, {.max_rollback = max_rollback, .input_delay = input_delay}, 15s, 1);
    EXPECT_LE(duel.stats.rollback_depth, max_rollback);
    EXPECT_LE(duel.judder.at(0.99), 0.005);
    return 1000 * duel.press_to_screen_seconds.at(0.5);
  };
  const Link far{.latency = 100ms};
  EXPECT_NEAR(wait(far, 400ms, 50ms), wait(far, 400ms, 0ms) + 50, 9);
  EXPECT_NEAR(wait(far, 100ms, 0ms), wait(far, 0ms, 0ms) - 100, 9);
  EXPECT_NEAR(wait(Link::lan(), 0ms, 200ms), 220, 9);
}

struct RollingBack : ::testing::Test {
  // Once the player plays, another copy of it may fail to be made.
  GameType watched_game() {
    auto game = GameType::of<Tally>();
    game.create = [this](const RoomSetup& setup) {
      if (loads_fail && player != nullptr) throw std::runtime_error{"not again"};
      return std::make_unique<Tally>(setup);
    };
    return game;
  }

  Client& play(const Link& link) {
    join_and_play(harness, {.bot = true});
    player = &join_and_play(harness, {.client = {.games = {watched_game()}, .max_rollback = 400ms},
                                      .link = link,
                                      .on_frame = [this](Client& client, const Frame& frame, TimePoint present) {
                                        if (client.state() != ClientState::playing) return;
                                        watcher.on_frame()(client, frame, present);
                                        for (const auto& event : frame.events()) events.emplace_back(event.data);
                                        ASSERT_LE(frame.render_tick(), static_cast<double>(frame.verified_tick() + 24));
                                        const auto steps = client.stats().resimulated_steps;
                                        most_steps = std::max(most_steps, steps - std::exchange(steps_before, steps));
                                        render_tick = frame.render_tick();
                                      }});
    harness.run_for(4s);
    return player->client();
  }

  void expect_full_depth_and_even_play(const Client& client) {
    watcher = {};
    harness.run_for(10s);
    watcher.expect_smooth();
    EXPECT_GT(client.stats().rollback_depth, 60ms);
    EXPECT_EQ(client.rollback_problem(), "");
    EXPECT_EQ(client.stats().desyncs, 0U);
  }

  HarnessPlayer* player = nullptr;
  bool loads_fail = false;
  Watcher watcher;
  std::vector<std::string> events;
  std::uint64_t steps_before = 0;
  std::uint64_t most_steps = 0;
  double render_tick = 0;
  Harness harness{GameType::of<Tally>(), {.server = {.mode = Mode::lockstep}}};
};

TEST_F(RollingBack, PredictsAnOwnCommandOnTheTickThatTheServerGivesIt) {
  auto& client = play({.latency = 60ms});
  for (int count = 0; count < 20; ++count) {
    ASSERT_EQ(client.send_command("log"), SendResult::queued);
    harness.run_for(35ms);
    const auto predicted = client.predicted_game<Tally>()->log;
    EXPECT_EQ(predicted.size(), client.game<Tally>()->log.size() + 1);
    harness.run_for(207ms);
    EXPECT_EQ(harness.game<Tally>()->log, predicted);
  }
  EXPECT_EQ(std::ranges::count(events, "log"), 20);
  harness.run_for(1s);
  EXPECT_NEAR(harness.metrics().value("tactus_client_mispredictions_total"),
              static_cast<double>(client.stats().mispredictions), 5);
  EXPECT_GT(harness.metrics().value("tactus_client_resimulated_steps_total"), 50);
  EXPECT_GT(harness.metrics().value("tactus_client_rollback_depth_seconds_sum"), 0.5);
}

TEST_F(RollingBack, HoldsThePictureInAnOutageAndRecovers) {
  auto& client = play(Link::wifi());
  player->set_link(dead_link());
  ASSERT_EQ(client.send_command("once"), SendResult::queued);
  harness.run_for(1s);
  const auto held = render_tick;
  harness.run_for(1s);
  EXPECT_EQ(render_tick, held);

  player->set_link(Link::wifi());
  harness.run_for(2s);
  EXPECT_EQ(watcher.seen.backward_frames, 0U);
  EXPECT_LE(most_steps, 24U);
  EXPECT_EQ(std::ranges::count(events, "once"), 1);
  expect_full_depth_and_even_play(client);
}

TEST_F(RollingBack, ShowsOnceTheEventsOfCommandsThatAnOutageHeldUp) {
  auto& client = play(Link::wifi());
  for (int round = 0; round < 20; ++round) {
    player->set_link(dead_link());
    for (int count = 0; count < 3; ++count) {
      ASSERT_EQ(client.send_command(std::to_string(3 * round + count)), SendResult::queued);
      harness.run_for(60ms + round * 30ms);
    }
    player->set_link(Link::bad());
    harness.run_for(3s);
  }
  for (int number = 0; number < 60; ++number)
    EXPECT_EQ(std::ranges::count(events, std::to_string(number)), 1) << number;
}

TEST_F(RollingBack, DegradesToInputDelayWhileStepsAreDearAndRecovers) {
  auto& client = play(Link::wifi());
  player->set_step_cost(5ms);
  harness.run_for(500ms);
  most_steps = 0;
  watcher = {};
  harness.run_for(10s);
  EXPECT_LE(most_steps, 1U);
  EXPECT_LT(client.stats().rollback_depth, 17ms);
  watcher.expect_smooth();

  player->set_step_cost(0ms);
  harness.run_for(5s);
  expect_full_depth_and_even_play(client);
}

TEST_F(RollingBack, DegradesToInputDelayWhileThePredictedGameThrows) {
  auto& client = play(Link::wifi());
  loads_fail = true;
  harness.run_for(20s);
  EXPECT_EQ(client.state(), ClientState::playing);
  EXPECT_THAT(client.stats().prediction_errors, ::testing::AllOf(::testing::Ge(2U), ::testing::Le(4U)));
  EXPECT_GT(render_tick, static_cast<double>(harness.game<Tally>()->number - 12));
  EXPECT_THAT(client.rollback_problem(), HasSubstr("not again"));

  loads_fail = false;
  harness.run_for(20s);
  expect_full_depth_and_even_play(client);
}

TEST_F(RollingBack, IsRepairedAfterADesyncAndFollowsAServerThatLosesTime) {
  auto& client = play(Link::wifi());
  player->corrupt_state();
  harness.run_for(2s);
  EXPECT_EQ(client.stats().repairs, 1U);
  harness.stall_server(1s);
  harness.run_for(3s);
  watcher = {};
  harness.run_for(10s);
  watcher.expect_smooth();
  EXPECT_EQ(client.stats().desyncs, 1U);
  EXPECT_NEAR(render_tick, static_cast<double>(harness.game<Tally>()->number + 5), 3);
}

TEST(Rollback, PlaysHockeyToItsEndWithEveryEventAccountedFor) {
  struct Count {
    std::size_t shown = 0, settled = 0, goals = 0;
  };
  std::array<Count, 4> counts;
  Harness harness{GameType::of<hockey::Hockey>(),
                  {.server = {.mode = Mode::lockstep, .game_options = {{"goals_to_win", "3"}}}}};
  std::vector<Client*> clients;
  for (const auto& link : {Link::lan(), Link::broadband(), Link::wifi(), Link::bad()}) {
    const auto on_frame = [&count = counts[clients.size()]](Client&, const Frame& frame, TimePoint) {
      count.shown += frame.events().size();
      count.settled += frame.confirmed_events().size() + frame.cancelled_events().size();
      for (const auto& event : frame.events()) count.goals += event.data.starts_with("goal") ? 1U : 0U;
    };
    clients.push_back(
        &harness.join({.client = {.max_rollback = 400ms}, .link = link, .bot = true, .on_frame = on_frame}).client());
  }
  const auto is_closed = [](const Client* client) { return client->state() == ClientState::closed; };
  ASSERT_TRUE(harness.run_until([&] { return std::ranges::all_of(clients, is_closed); }, 10min));

  const auto result = clients[0]->ending().text;
  for (std::size_t index = 0; index < clients.size(); ++index) {
    EXPECT_EQ(clients[index]->ending().text, result);
    EXPECT_EQ(counts[index].goals, std::stoul(result) + std::stoul(result.substr(2)));
    EXPECT_EQ(counts[index].shown, counts[index].settled);
    EXPECT_EQ(clients[index]->stats().desyncs + clients[index]->stats().prediction_errors, 0U);
  }
}

TEST(Rollback, KeepsPredictingAtALowSendRate) {
  Harness harness{GameType::of<Tally>(), {.server = {.mode = Mode::lockstep, .send_rate = Rate{5}}}};
  Watcher watcher;
  harness.join({.client = {.max_rollback = 400ms}, .link = Link::broadband(), .on_frame = watcher.on_frame()});
  harness.run_for(20s);
  watcher.expect_smooth();
}

TEST(Rollback, RefusesALimitOverASecond) {
  Harness harness{GameType::of<Tally>()};
  EXPECT_THROW(harness.join({.client = {.max_rollback = 2s}}), std::invalid_argument);
  EXPECT_THROW(harness.join({.client = {.input_delay = -1ms}}), std::invalid_argument);
}

}  // namespace
}  // namespace tactus::testing
