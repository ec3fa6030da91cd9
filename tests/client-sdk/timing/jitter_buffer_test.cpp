// When things are shown: the jitter buffer, on every display and link and through every kind of trouble.
#include "timing/jitter_buffer.hpp"

#include <map>

#include "drills.hpp"
#include "network_drills.hpp"
#include "play.hpp"
#include "tally.hpp"

namespace tactus::testing {
namespace {

struct Bounds {
  const char* link;
  double starved;
  double delay_seconds;
};

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name
void PrintTo(const Bounds& bounds, std::ostream* out) { *out << bounds.link; }

class OnEachLink : public ::testing::TestWithParam<Bounds> {
 protected:
  [[nodiscard]] static Drill drill(Mode mode = Mode::snapshot) {
    return {GameType::of<Tally>(), mode, Link::named(GetParam().link).value(), nine_screens()};
  }
  [[nodiscard]] static bool is_bad() { return drill().link.mean_burst > 1; }
};
INSTANTIATE_TEST_SUITE_P(Playout, OnEachLink,
                         ::testing::Values(Bounds{"lan", 0.0001, 0.025}, Bounds{"broadband", 0.002, 0.04},
                                           Bounds{"wifi", 0.002, 0.058}, Bounds{"bad", 0.02, 0.125}),
                         [](const auto& test) { return std::string{test.param.link}; });

TEST_P(OnEachLink, MovesEvenlyOnEveryDisplay) {
  const auto run = drill();
  const auto cells = measure_smoothness(run, 150s);
  for (std::size_t index = 0; index < cells.size(); ++index) {
    SCOPED_TRACE(run.screens[index].name);
    EXPECT_LE(cells[index].judder.at(is_bad() ? 0.95 : 0.99), is_bad() ? 0.015 : 0.005);
    EXPECT_LE(cells[index].starved_share(), GetParam().starved);
    EXPECT_EQ(cells[index].backward_frames, 0U);
    EXPECT_LE(cells[index].mean_delay_seconds(),
              GetParam().delay_seconds + (run.screens[index].is_variable() ? 0.01 : 0));
  }
}

TEST_P(OnEachLink, FiltersNoisyStamps) {
  auto run = drill();
  run.screens = fixed_screens(2ms);
  for (const auto& cell : measure_smoothness(run, 90s))
    EXPECT_LE(cell.judder.at(is_bad() ? 0.95 : 0.99), is_bad() ? 0.02 : 0.01);
}

TEST_P(OnEachLink, CarriesOnEvenlyAfterTheServerLosesTimeWithoutLearningItAsJitter) {
  for (const auto mode : {Mode::snapshot, Mode::lockstep}) {
    for (const auto& cell : measure_stall(drill(mode), 500ms)) {
      EXPECT_LE(std::abs(cell.delay_change_seconds), is_bad() ? 0.05 : 0.01);
      EXPECT_TRUE(is_bad() || cell.uneven_frames <= 2) << cell.uneven_frames;
    }
  }
}

TEST(Playout, CostsLittleMoreThanTheBestFixedDelayOnACellularLinkAtAnyPrice) {
  const auto [own, fixed] = measure_playout({Link::cellular()}, 3min);
  EXPECT_LT(own.cost(), 1.1 * fixed.cost());
  EXPECT_LT(own.uneven, 0.02);

  const auto cautious = measure_playout({.link = Link::cellular(), .client = {.starvation_cost = 150ms}}, 3min).own;
  EXPECT_LT(cautious.starved, 0.8 * own.starved);
  EXPECT_GT(cautious.age, own.age + 0.05);
  EXPECT_THROW(Viewing({.client = {.starvation_cost = 0ms}}), std::invalid_argument);
}

TEST(Playout, FollowsAnotherFlowsQueueAsItGrows) {
  Viewing viewing{{.link = {.latency = 25ms}}};
  double starved = 0;
  for (int tenth = 0; tenth < 300; ++tenth) {
    viewing.player.set_link({.latency = 25ms + tenth * 5ms, .silences_per_second = 10});
    starved += static_cast<double>(std::ranges::count_if(viewing.run_for(100ms), &Viewing::Shown::starved)) / 3600;
  }
  EXPECT_LT(starved, 0.3);
}

TEST(Playout, CoversLongSilencesThatComeAllTheTime) {
  const auto bursts = LinkTrace::parse("1", "500\n500\n500\n500\n500\n500\n500\n500\n500\n500\n500\n500");
  EXPECT_LT(measure_playout({{.latency = 20ms, .trace = &bursts}}, 60s).own.starved, 0.05);
}

TEST(Playout, TakesNoLastingDelayForAFewHolds) {
  for (const auto mode : {Mode::snapshot, Mode::lockstep})
    EXPECT_LT(measure_age_after_holds(mode, 300ms, 2) + measure_age_after_holds(mode, 200ms, 4), 0.02);
}

TEST(Playout, SlowsEvenlyWithAnOverloadedServerHoweverSlightTheOverload) {
  for (const auto step_cost : {17ms, 25ms, 100ms}) {
    const Drill drill{GameType::of<Tally>(), Mode::snapshot, Link::lan(), fixed_screens({})};
    for (const auto& cell : measure_overload(drill, step_cost, 20s, 3s))
      EXPECT_LE(cell.at(1), 0.01) << step_cost.count();
  }
}

class InEachMode : public ::testing::TestWithParam<Mode> {
 protected:
  HarnessPlayer& watch(PlayerOptions options) {
    options.on_frame = [this](Client& client, const Frame& frame, TimePoint present) {
      watcher.on_frame()(client, frame, present);
      if (client.state() != ClientState::playing) return;
      advances.push_back(frame.render_tick() - std::exchange(render_tick, frame.render_tick()));
      speed = frame.speed();
    };
    auto& player = join_and_play(harness, std::move(options));
    harness.run_for(25s);
    advances.clear();
    usual_delay = watcher.delay;
    return player;
  }

  void expect_smooth_for(Duration span) {
    watcher.seen = {};
    harness.run_for(span);
    watcher.expect_smooth();
  }

  void expect_usual_delay() { EXPECT_NEAR(to_seconds(watcher.delay), to_seconds(usual_delay), 0.01); }

  [[nodiscard]] auto jumps() const {
    return std::ranges::count_if(advances, [](double ticks) { return ticks > 1.11; });
  }

  Harness harness{GameType::of<Tally>(), {.server = {.mode = GetParam()}}};
  Watcher watcher;
  std::vector<double> advances;
  double render_tick = 0;
  double speed = 0;
  Duration usual_delay{};
};
INSTANTIATE_TEST_SUITE_P(Playout, InEachMode, ::testing::Values(Mode::snapshot, Mode::lockstep),
                         [](const auto& test) { return test.param == Mode::snapshot ? "snapshot" : "lockstep"; });

// Its first packet was seconds old, or was the last before an outage and came just as that ended.
TEST(Playout, SoonCatchesUpAfterAFirstPacketThatWasOld) {
  const Rate rate{60};
  for (const std::int64_t outage_ticks : {1, 120}) {
    const auto time_of = [&](std::int64_t tick) { return TimePoint{rate.span_of(tick)}; };
    JitterBuffer buffer{rate, rate, {.tick = 0, .time = time_of(180)}, 30ms};
    double shown = 0;
    std::int64_t tick = 180;
    for (; tick < 180 + outage_ticks + 300; ++tick) {
      if (tick >= 180 + outage_ticks) buffer.on_arrival({.tick = tick, .time = time_of(tick)});
      shown = buffer.advance(time_of(tick), time_of(tick + 1), static_cast<double>(buffer.newest_tick()));
    }
    EXPECT_NEAR(shown, static_cast<double>(tick), 6) << "after an outage of " << outage_ticks << " ticks";
  }
}

TEST(Playout, KeepsItsDelayLevelForAnHourOnAClockThatDrifts) {
  Script script;
  Harness harness{script.type(), {.server = {.tick_rate = Rate{20}}}};
  std::map<double, Watcher> watchers;
  for (const double speed : {1 - 200e-6, 1 + 200e-6}) {
    harness.join({.display_hz = 30, .clock_speed = speed, .on_frame = watchers[speed].on_frame()});
  }
  harness.run_for(1min);
  const auto early = watchers;
  harness.run_for(59min);
  for (const auto& [speed, watcher] : watchers) {
    EXPECT_LE(watcher.seen.judder.at(1), 0.005);
    EXPECT_LT(std::chrono::abs(watcher.delay - early.at(speed).delay), 1ms);
  }
}

TEST_P(InEachMode, PlaysAtTwoThirdsWithTheServerAndReturnsToFullSpeedWithIt) {
  watch({.link = Link::broadband()});
  harness.set_step_cost(25ms);
  harness.run_for(2s);
  advances.clear();
  harness.run_for(8s);
  EXPECT_NEAR(speed, 2.0 / 3, 0.001);
  EXPECT_LE(std::ranges::count_if(advances, [](double ticks) { return std::abs(1.5 * ticks - 1) > 0.01; }), 4);

  harness.set_step_cost({});
  harness.run_for(500ms);
  EXPECT_EQ(speed, 1);
  harness.run_for(2500ms);
  expect_smooth_for(5s);
  expect_usual_delay();
}

TEST_P(InEachMode, PlaysEvenlyWhenTheServerKeepsStalling) {
  watch({});
  for (int round = 0; round < 60; ++round) {
    if (round == 20) advances.clear();
    harness.stall_server(150ms);
    harness.run_for(300ms);
  }
  EXPECT_THAT(advances, ::testing::Each(::testing::DoubleNear(speed, 0.12)));
  EXPECT_LT(speed, 0.85);
}

TEST_P(InEachMode, HidesShortStallsThatRecurButTakesNoDelayForOne) {
  watch({});
  harness.stall_server(50ms);
  harness.run_for(10s);
  EXPECT_LT(watcher.delay - usual_delay, 1ms);

  for (int round = 0; round < 40; ++round) {
    if (round == 15) watcher.seen = {};
    harness.stall_server(50ms);
    harness.run_for(2003ms);
  }
  watcher.expect_smooth();
}

TEST_P(InEachMode, JumpsOnceToThePresentAfterAPause) {
  watch({}).pause(2s);
  harness.run_for(2500ms);
  expect_smooth_for(3s);
  EXPECT_EQ(jumps(), 1);
  expect_usual_delay();
}

TEST_P(InEachMode, JumpsOnceAfterAMinuteInTheBackground) {
  auto& player = watch({.client = {.network_thread = true}});
  player.pause(60s);
  harness.run_for(70s);
  expect_smooth_for(3s);
  EXPECT_EQ(jumps(), 1);
  expect_usual_delay();
  EXPECT_EQ(player.client().state(), ClientState::playing);
}

TEST_P(InEachMode, JumpsToALongerRouteAndBack) {
  auto& player = watch({.link = Link::broadband()});
  player.set_link({.latency = 325ms, .jitter = 5ms});
  harness.run_for(1s);
  watcher.seen = {};
  harness.run_for(1s);
  EXPECT_EQ(watcher.seen.starved_frames, 0U);

  player.set_link(Link::broadband());
  harness.run_for(15s);
  expect_usual_delay();
}

TEST_P(InEachMode, FollowsARouteThatIsShorterThanAnyBefore) {
  watch({.link = {.latency = 200ms}}).set_link(Link::lan());
  harness.run_for(10s);
  expect_usual_delay();
  EXPECT_LE(jumps(), 1);
}

TEST_P(InEachMode, StopsStarvingSoonWhenJitterGrows) {
  watch({.link = {.latency = 40ms}}).set_link({.latency = 50ms, .jitter = 40ms});
  harness.run_for(2s);
  watcher.seen = {};
  harness.run_for(5s);
  EXPECT_LE(watcher.seen.starved_share(), 0.02);
}

}  // namespace
}  // namespace tactus::testing
