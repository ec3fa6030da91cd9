#include <gtest/gtest.h>

#include <tactus/random.hpp>

#include "fixed_step.hpp"
#include "net/arrival_clock.hpp"
#include "telemetry/counters.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr TimePoint start{1000s};

TEST(Rate, ReadsWholeNumbersDecimalsAndFractions) {
  EXPECT_EQ(Rate::parse("60"), Rate{60});
  EXPECT_EQ(Rate::parse("59.94"), (Rate{2997, 50}));
  EXPECT_EQ(Rate::parse("60000/1001"), (Rate{60'000, 1001}));
  EXPECT_EQ(Rate::parse("1000"), Rate{1000});
}

TEST(Rate, RefusesWhatIsNoRateOrOutOfRange) {
  for (const auto* text : {"", "0", "-60", "0.5", "1000.5", "60/0", "60/-1", "-60/-1", "6e1", "60Hz", " 60", "nan",
                           "60.-1", "1/2/3", "59.9400599400599", "99999999999999999999"}) {
    EXPECT_EQ(Rate::parse(text), std::nullopt) << text;
  }
}

TEST(Rate, ConvertsExactlyBothWaysForACentury) {
  Random random{1};
  for (const auto rate : {Rate{1}, Rate{60}, Rate{60'000, 1001}, Rate{599'401, 10'000}, Rate{1000}}) {
    for (int round = 0; round < 2000; ++round) {
      const auto slots = 1 + static_cast<std::int64_t>(random.between(0, 3e9 * rate.hertz()));
      ASSERT_EQ(rate.slots_in(rate.span_of(slots)), slots);
      ASSERT_EQ(rate.slots_in(rate.span_of(slots) - 1ns), slots - 1);
    }
  }
}

TEST(FixedStep, LosesWhatALongStallLeavesBeyondTheCapAndStaysOnTheGrid) {
  FixedStep loop{start, Rate{60}, /*max_catch_up=*/5};

  std::vector<std::int64_t> backlogs;
  while (const auto claim = loop.claim(start + 10s)) backlogs.push_back(claim->backlog);

  EXPECT_EQ(backlogs, (std::vector<std::int64_t>{4, 3, 2, 1, 0}));
  EXPECT_EQ(loop.ledger(start + 10s).lost, 595);
  EXPECT_EQ(loop.next_deadline(), start + 10s + 16'666'667ns);
}

TEST(FixedStep, ClaimsASlotAtItsDeadlineAndNotANanosecondSooner) {
  FixedStep loop{start, Rate{60'000, 1001}, 5};
  for (int slot = 0; slot < 100; ++slot) {
    const auto deadline = loop.next_deadline();
    ASSERT_FALSE(loop.claim(deadline - 1ns));
    ASSERT_EQ(loop.claim(deadline).value().due, deadline);
  }
}

TEST(FixedStep, AccountsForEverySlotWhateverHappens) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random{seed};
    const std::int64_t cap = 1 + random.below(8);
    FixedStep loop{start, Rate{1000 + random.below(200'000), 1000}, cap, random.chance(0.5)};
    Ledger claimed;
    auto now = start;
    for (int turn = 0; turn < 500; ++turn) {
      now += from_seconds(random.between(0, random.chance(0.05) ? 3 : 0.02));
      if (random.chance(0.02)) {
        claimed.paused += loop.ledger(now).pending;
        loop.forgive(now);
      } else if (const auto claim = loop.claim(now)) {
        ASSERT_LE(claim->slots + claim->backlog, cap);
        claimed.run += claim->slots;
        claimed.lost += claim->lost;
      }
      const auto ledger = loop.ledger(now);
      ASSERT_GE(ledger.pending, 0);
      ASSERT_EQ(ledger.due, claimed.run + claimed.lost + claimed.paused + ledger.pending) << "seed " << seed;
    }
  }
}

TEST(TimeTotal, HoldsMoreThanADurationCan) {
  TimeTotal total;
  for (int room = 0; room < 1000; ++room) total += 24h * 400 + 1ms;
  EXPECT_EQ(total.seconds(), 1000.0 * 400 * 86'400 + 1);
}

TEST(ArrivalClock, FollowsKernelStampsButNotAJumpOfTheWallClock) {
  const ArrivalClock::WallTime wall{1'000'000s};
  ArrivalClock clock{start};
  EXPECT_EQ(clock.arrival(wall - 7ms, wall, start + 10ms), start + 3ms);

  clock.found_empty(start + 10ms);
  EXPECT_EQ(clock.arrival(wall, wall + 1h, start + 20ms), start + 10ms);
  EXPECT_EQ(clock.arrival(wall, wall - 1h, start + 30ms), start + 30ms);
}

}  // namespace
}  // namespace tactus
