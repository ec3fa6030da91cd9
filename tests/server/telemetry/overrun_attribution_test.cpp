#include "telemetry/overrun_attribution.hpp"

#include <gtest/gtest.h>

namespace tactus {
namespace {

using namespace std::chrono_literals;

// One tick that overruns a slot of 16 ms, and what the kernel then says.
struct Overrun {
  Duration own{};
  Duration other_games{};
  Duration network{};
  Duration own_wait{};
  Duration other_wait{};
  Duration displaced{};
  Duration overslept{};
  std::optional<Duration> run_delay = 0ms;
  std::optional<Duration> throttled = 0ms;
  bool continued = false;
};

struct Blamed : ::testing::Test {
  std::string_view cause_of(const Overrun& tick, bool overran = true) {
    thread.now += 1s;
    thread.games += tick.own + tick.other_games;
    thread.network += tick.network;
    thread.waited += tick.own_wait + tick.other_wait;
    thread.displaced += tick.displaced;
    thread.overslept += tick.overslept;
    blame.own(tick.own, tick.own_wait);
    evidence = {tick.run_delay, tick.throttled, tick.continued ? thread.now : TimePoint::min()};
    const auto cause = blame.for_end(thread, overran);
    return cause ? cause_names[static_cast<std::size_t>(*cause)] : "";
  }

  ThreadTime thread{.scheduling = {0ms, 0ms}};
  SchedulerStats evidence;
  int inquiries = 0;
  OverrunAttribution::Inquiry inquiry = [this] {
    ++inquiries;
    return evidence;
  };
  OverrunAttribution blame{thread, 16ms, inquiry};
};

TEST_F(Blamed, WorkIsBlamedByItsLargestPartAndNeedsNoFiles) {
  EXPECT_EQ(cause_of({.own = 12ms, .other_games = 4ms, .network = 4ms, .displaced = 3ms}), "game");
  EXPECT_EQ(cause_of({.own = 4ms, .other_games = 12ms, .network = 4ms}), "other_rooms");
  EXPECT_EQ(cause_of({.own = 4ms, .other_games = 4ms, .network = 12ms}), "network");
  EXPECT_EQ(cause_of({.own = 1ms, .displaced = 10ms}, /*overran=*/false), "");
  EXPECT_EQ(inquiries, 0);
}

TEST_F(Blamed, TimeOffTheProcessorIsBlamedByItsEvidence) {
  EXPECT_EQ(cause_of({.own_wait = 20ms, .run_delay = 1ms}), "blocked");
  EXPECT_EQ(cause_of({.other_wait = 20ms}), "other_rooms");
  EXPECT_EQ(cause_of({.own_wait = 500ms, .continued = true}), "suspended");
  EXPECT_EQ(cause_of({.overslept = 500ms}), "suspended");
  EXPECT_EQ(cause_of({.overslept = 20ms, .run_delay = 20ms}), "preempted");
  EXPECT_EQ(cause_of({.own_wait = 20ms, .run_delay = 19ms}), "preempted");
  EXPECT_EQ(cause_of({.own = 10ms, .displaced = 7ms, .run_delay = 7ms}), "preempted");
  EXPECT_EQ(cause_of({.displaced = 80ms, .run_delay = 80ms, .throttled = 80ms}), "throttled");
}

TEST_F(Blamed, ARoomThatIsTooSlowByItselfIsBlamedHoweverManyOthersAre) {
  EXPECT_EQ(cause_of({.own = 25ms, .other_games = 50ms}), "game");
  EXPECT_EQ(cause_of({.own_wait = 25ms, .other_wait = 50ms}), "blocked");
}

TEST_F(Blamed, MissingEvidenceIsNotGuessed) {
  EXPECT_EQ(cause_of({.displaced = 20ms}), "unknown");
  EXPECT_EQ(cause_of({.displaced = 20ms, .run_delay = 20ms, .throttled = std::nullopt}), "unknown");
  EXPECT_EQ(cause_of({.overslept = 20ms, .run_delay = std::nullopt}), "unknown");
}

TEST_F(Blamed, CatchUpInheritsTheCauseOfItsStall) {
  EXPECT_EQ(cause_of({.displaced = 80ms, .throttled = 80ms}), "throttled");
  EXPECT_EQ(cause_of({.own = 5ms}), "throttled");
  EXPECT_EQ(cause_of({.own = 20ms}), "game");
}

}  // namespace
}  // namespace tactus
