#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include <tactus/frame_pacer.hpp>
#include <tactus/random.hpp>

namespace tactus {
namespace {

using namespace std::chrono_literals;
using Action = Pace::Action;
using Stamps = PacerOptions::Stamps;

// A game on a display. It hears of every vsync that it is free for.
struct Loop {
  explicit Loop(const PacerOptions& options = {}) : pacer{options} {}

  void run_for(Duration span) {
    draws = 0;
    worst_error = worst_showing = {};
    for (const auto end = vsync + span; vsync < end;) {
      const auto stamp = vsync + from_seconds(to_seconds(noise) * random.between(-1, 1));
      const auto pace = pacer.begin(stamp, stamp);
      auto free_at = vsync;

      if (pace.action == Action::draw) {
        ++draws;
        free_at += work();
        pacer.end(free_at);
        free_at = std::max(free_at, holds_swap ? pace.swap_after : free_at) + unseen_work();
        worst_error = std::max(worst_error, std::chrono::abs(pace.present - (vsync + pace.interval * period())));
      }
      for (vsync += period(); vsync < free_at;) vsync += period();
      if (pace.action == Action::draw) worst_showing = std::max(worst_showing, std::chrono::abs(pace.present - vsync));
      if (pacer.at_half_rate() != std::exchange(halved, pacer.at_half_rate())) ++changes;
    }
  }

  [[nodiscard]] Duration period() const { return from_seconds(1 / hertz); }

  FramePacer pacer;
  double hertz = 60;

  Duration noise{};
  bool holds_swap = false;
  std::function<Duration()> work = [] { return 1ms; };
  std::function<Duration()> unseen_work = [] { return 0ms; };  // the GPU's

  Random random{1};
  TimePoint vsync{400 * 24h};
  int draws = 0;
  Duration worst_error{};
  Duration worst_showing{};  // of the present time, against the vsync that took the swap
  bool halved = false;
  int changes = 0;
};

TEST(FramePacer, LearnsAnyRefreshRateAndFollowsAChangeOfIt) {
  for (const auto noise : {0ms, 1ms}) {
    Loop loop{{.stamps = noise > 0ms ? Stamps::noisy : Stamps::vsync}};
    loop.noise = noise;
    for (const double hertz : {59.94, 144.0, 165.0, 30.0, 75.0, 60.0, 240.0, 48.0}) {
      SCOPED_TRACE(std::to_string(hertz) + " Hz, noise " + std::to_string(noise.count()));
      loop.hertz = hertz;
      loop.run_for(10s);
      const auto dropped = loop.pacer.dropped_frames();
      loop.run_for(10s);
      EXPECT_NEAR(to_seconds(loop.pacer.refresh_period()) * hertz, 1, 0.001);
      EXPECT_NEAR(loop.draws, 10 * hertz, 1.5);
      EXPECT_LT(loop.worst_error, 300us);
      EXPECT_EQ(loop.pacer.dropped_frames(), dropped);
    }
  }
}

TEST(FramePacer, DoesNotRunAheadWhileItLearnsThatAnEngineHasSpedUp) {
  for (const double hertz : {60.0, 144.0}) {
    Loop loop{{.stamps = Stamps::noisy, .late_limit = 1h, .half_rate = false}};
    loop.hertz = 30;
    loop.run_for(10s);
    loop.hertz = hertz;
    loop.run_for(2s);
    EXPECT_LT(loop.worst_showing, 45ms) << hertz;
  }
}

TEST(FramePacer, IsNotHeldToTheRateOfASwapQueueThatWasFilling) {
  for (const int burst : {3, 12, 100}) {
    Loop loop{{.stamps = Stamps::noisy}};
    loop.hertz = 180;
    loop.work = [] { return 5ms; };
    loop.run_for(burst * loop.period());
    loop.hertz = 60;
    loop.work = [] { return 7ms; };
    loop.run_for(5s);
    EXPECT_NEAR(to_seconds(loop.pacer.refresh_period()) * 60, 1, 0.001) << burst;
    EXPECT_FALSE(loop.pacer.at_half_rate());
  }
}

struct Paced : ::testing::Test {
  Paced() { loop.run_for(1s); }

  Loop loop;
  FramePacer& pacer = loop.pacer;
  const Duration period = loop.period();
};

TEST_F(Paced, UpdatesWithoutDrawingWhenTheCallbackIsOverTheLimitLate) {
  EXPECT_EQ(pacer.begin(loop.vsync, loop.vsync + 14900us).action, Action::draw);
  EXPECT_EQ(pacer.begin(loop.vsync + period, loop.vsync + period + 15100us).action, Action::update);
  const auto next = pacer.begin(loop.vsync + 2 * period, loop.vsync + 2 * period);
  EXPECT_EQ(next.action, Action::draw);
  EXPECT_EQ(next.dropped, 1U);

  Loop strict{{.late_limit = 2ms}};
  strict.run_for(1s);
  EXPECT_EQ(strict.pacer.begin(strict.vsync, strict.vsync + 3ms).action, Action::update);
}

TEST_F(Paced, SkipsToTheNextVsyncAfterAFrameOverruns) {
  const auto start = loop.vsync;
  ASSERT_EQ(pacer.begin(start, start).action, Action::draw);
  pacer.end(start + 20ms);
  const auto queued = pacer.begin(start + period, start + 20ms);
  EXPECT_EQ(queued.action, Action::skip);
  EXPECT_LT(std::chrono::abs(queued.next_call - (start + 2 * period)), 1us);

  const auto next = pacer.begin(start + 2 * period, start + 2 * period);
  EXPECT_EQ(next.action, Action::draw);
  EXPECT_LT(std::chrono::abs(next.present - (start + 3 * period)), 1us);
  EXPECT_EQ(pacer.dropped_frames(), 1U);
}

TEST_F(Paced, CountsEachMissedVsyncButNoneOfAPause) {
  EXPECT_EQ(pacer.begin(loop.vsync + 9 * period, loop.vsync + 9 * period).dropped, 9U);
  EXPECT_EQ(pacer.begin(loop.vsync + 60s, loop.vsync + 60s).dropped, 0U);
  EXPECT_EQ(pacer.dropped_frames(), 9U);
}

TEST(FramePacer, FallsToHalfRateWhileFramesKeepMissingAndReturnsOnce) {
  Loop loop;
  loop.run_for(1s);
  loop.work = [&] { return from_seconds(loop.random.between(0.012, 0.020)); };
  loop.run_for(1s);
  const auto dropped = loop.pacer.dropped_frames();
  loop.run_for(60s);
  EXPECT_NEAR(loop.draws, 1800, 1);
  EXPECT_LT(loop.worst_error, 1us);
  EXPECT_EQ(loop.pacer.dropped_frames(), dropped);

  loop.work = [] { return 10ms; };
  loop.run_for(3s);
  loop.run_for(10s);
  EXPECT_NEAR(loop.draws, 600, 1);
  EXPECT_EQ(loop.changes, 2);
}

TEST(FramePacer, ShowsEachFrameWhenItSaidIfTheSwapWaitsForItsTime) {
  for (const auto noise : {0ms, 1ms}) {
    for (const double cap : {0.0, 20.0}) {
      Loop loop{{.stamps = noise > 0ms ? Stamps::noisy : Stamps::vsync, .max_fps = cap}};
      loop.noise = noise;
      loop.holds_swap = true;
      loop.run_for(2s);
      loop.work = [&] { return from_seconds(loop.random.between(0.013, 0.020)); };
      loop.run_for(10s);
      loop.run_for(30s);
      EXPECT_NEAR(loop.draws, cap > 0 ? 600 : 900, 1);
      EXPECT_LT(loop.worst_showing, 500us) << cap << " fps, noise " << noise.count();
    }
  }
}

TEST(FramePacer, TakesNeitherASlowFirstFrameNorAStampFromTheFutureToHeart) {
  for (const auto stamps : {Stamps::vsync, Stamps::noisy, Stamps::variable}) {
    Loop loop{{.stamps = stamps}};
    loop.work = [first = true]() mutable { return std::exchange(first, false) ? 250ms : 1ms; };
    loop.run_for(1s);
    EXPECT_LT(loop.worst_error, 20ms);
    static_cast<void>(loop.pacer.begin(loop.vsync + 60s, loop.vsync + 60s));
    loop.run_for(1s);
    EXPECT_NEAR(loop.draws, 60, 1);
    EXPECT_LT(loop.worst_error, 20ms);
  }
}

TEST(FramePacer, KeepsTheFullRateThroughAnOccasionalMissOrWhenToldTo) {
  Loop loop;
  loop.work = [count = 0]() mutable { return ++count % 20 == 0 ? 20ms : 5ms; };
  loop.run_for(60s);
  EXPECT_EQ(loop.changes, 0);

  Loop stubborn{{.half_rate = false}};
  stubborn.run_for(1s);
  stubborn.work = [] { return 20ms; };
  stubborn.run_for(10s);
  EXPECT_EQ(stubborn.changes, 0);
  EXPECT_NEAR(static_cast<double>(stubborn.pacer.dropped_frames()), 300, 1);
}

TEST(FramePacer, TriesTheFullRateLessAndLessOftenUnderALoadThatItCannotSee) {
  Loop loop;

  loop.run_for(1s);
  loop.unseen_work = [&] { return from_seconds(loop.random.between(0.012, 0.020)); };
  loop.run_for(3min);
  EXPECT_EQ(loop.changes, 1 + 2 * 6);  // after 2, 4, 8, 16, 32 and 64 s
}

TEST(FramePacer, SpacesFramesEvenlyUnderACap) {
  for (const auto& [hertz, cap, expected] :
       {std::tuple{144.0, 60.0, 48}, {120.0, 60.0, 60}, {60.5, 60.0, 60}, {60.0, 30.0, 30}, {60.0, 500.0, 60}}) {
    Loop loop{{.max_fps = cap}};
    loop.hertz = hertz;

    loop.run_for(2s);
    loop.run_for(1s);
    EXPECT_NEAR(loop.draws, expected, 1) << hertz << " Hz";
    EXPECT_LT(loop.worst_error, 1us);
    EXPECT_EQ(loop.pacer.dropped_frames(), 0U);
  }
}

TEST(FramePacer, LeavesAVariableDisplaysStampsAloneAndCapsItExactly) {
  FramePacer pacer{{.stamps = Stamps::variable, .max_fps = 100}};
  Random random{1};
  TimePoint now;
  Pace last;
  for (int frame = 0; frame < 1000; ++frame) {
    const auto gap = from_seconds(random.between(0.011, 0.021));
    now += gap;
    const auto pace = pacer.begin(now, now);
    ASSERT_EQ(pace.action, Action::draw);
    ASSERT_TRUE(frame < 2 || std::chrono::abs(pace.present - last.present - gap) < 200us);
    last = pace;
  }
  const auto early = pacer.begin(now + 9ms, now + 9ms);
  EXPECT_EQ(early.action, Action::skip);
  EXPECT_LT(std::chrono::abs(early.next_call - (now + 10ms)), 1us);
  EXPECT_EQ(pacer.dropped_frames(), 0U);
}

TEST(FramePacer, RecoversFromStampsThatRepeatGoBackOrBurst) {
  for (const auto stamps : {Stamps::vsync, Stamps::noisy}) {
    Loop loop{{.stamps = stamps}};
    auto present = TimePoint::min();
    for (int call = 0; call < 500; ++call) {
      const auto offsets = std::to_array<Duration>({0s, 0s, 1us, -5ms, 20ms, -15ms});
      loop.vsync += offsets[call < 3 ? 0 : loop.random.below(offsets.size())];
      const auto pace = loop.pacer.begin(loop.vsync, loop.vsync);
      ASSERT_GE(pace.interval, 1);
      if (pace.action != Action::draw) continue;
      ASSERT_GE(pace.present, present);
      present = pace.present;
    }
    loop.vsync = present;
    loop.run_for(90s);
    loop.run_for(1s);
    EXPECT_NEAR(loop.draws, 60, 1);
    EXPECT_LT(loop.worst_error, 100us);
  }
}

TEST(FramePacer, RefusesOptionsThatMakeNoSense) {
  EXPECT_THROW(FramePacer({.late_limit = -1ms}), std::invalid_argument);
  EXPECT_THROW(FramePacer({.max_fps = NAN}), std::invalid_argument);
}

}  // namespace
}  // namespace tactus
