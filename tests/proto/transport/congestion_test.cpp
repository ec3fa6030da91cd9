// What a connection does on links that are narrow, lossy, long or lopsided, and what the game is told of them.

#include <tactus/random.hpp>

#include "network_drills.hpp"
#include "play.hpp"
#include "rollback_drills.hpp"
#include "simulation/one_way_link.hpp"
#include "transport/rate_limit.hpp"

namespace tactus::testing {
namespace {

double congested_share(const std::vector<Viewing::Shown>& frames) {
  return static_cast<double>(std::ranges::count_if(frames, &Viewing::Shown::congested)) /
         static_cast<double>(frames.size());
}

TEST(ALinkThatNarrows, KeepsAShortQueueAndRecovers) {
  for (const auto mode : {Mode::snapshot, Mode::lockstep}) {
    for (const auto& [kilobits, queue] : {std::pair{48, 4000ms}, {64, 2000ms}, {64, 500ms}, {128, 1000ms}}) {
      SCOPED_TRACE(std::to_string(kilobits) + " kbit/s, " + std::to_string(queue.count()) + " ms");
      const auto seen = measure_narrowing(mode, kilobits, queue, /*seed=*/2);
      EXPECT_LT(seen.worst_second, 0.25);
      EXPECT_LT(seen.age_after, 0.03);
      if (mode == Mode::lockstep || kilobits > 64) continue;
      EXPECT_GT(seen.used_share, 0.85);
      EXPECT_GT(seen.congested_share, 0.95);
    }
  }
}

TEST(ALinkThatNarrows, BelowWhatHeadersTakeIsSentFewerPackets) {
  for (const auto mode : {Mode::snapshot, Mode::lockstep}) {
    Viewing viewing{{.link = {.latency = 25ms}, .mode = mode}};
    viewing.player.set_link({.latency = 25ms, .bytes_per_second = 1500, .queue = 4s});
    viewing.run_for(25s);
    EXPECT_LT(mean_age(viewing.run_for(30s)), 0.6);
    EXPECT_EQ(viewing.harness.metrics().value("tactus_congested_clients"), 1);
    viewing.player.set_link({.latency = 25ms});
    viewing.run_for(10s);
    EXPECT_EQ(viewing.harness.metrics().value("tactus_congested_clients"), 0);
    EXPECT_FALSE(viewing.player.client().stats().congested);
  }
}

TEST(ALinkThatNarrows, WithLossAndJitterBesidesStillKeepsAShortQueue) {
  for (const auto mode : {Mode::snapshot, Mode::lockstep}) {
    auto link = Link::wifi();
    Viewing viewing{{.link = link, .mode = mode, .movers = 150}};
    link.bytes_per_second = mode == Mode::snapshot ? 8000 : 2500;
    link.queue = 2s;
    viewing.player.set_link(link);
    viewing.run_for(15s);
    EXPECT_LT(mean_age(viewing.run_for(60s)), 0.5);
    EXPECT_EQ(viewing.player.client().stats().desyncs, 0U);
  }
}

TEST(ALinkThatNarrows, WithHardlyAQueueIsNotFlooded) {
  Viewing viewing{{.link = {.latency = 25ms, .bytes_per_second = 20'000, .queue = 20ms}, .movers = 1000}};
  viewing.run_for(10s);
  double loss = 0;
  for (int count = 0; count < 10; ++count) {
    viewing.run_for(5s);
    loss += viewing.player.client().stats().loss_down / 10;
  }
  EXPECT_LT(loss, 0.25);
}

TEST(ALinkThatNarrows, OneWayIsLeftAloneTheOtherWay) {
  Viewing viewing{{.link = {.latency = 25ms}}};
  const auto normal = mean_age(viewing.run_for(5s));
  set_link_one_way(viewing.player, Direction::to_server, {.latency = 25ms, .bytes_per_second = 1500, .queue = 4s});
  viewing.run_for(15s);
  const auto frames = viewing.run_for(30s);
  EXPECT_GT(congested_share(frames), 0.9);
  EXPECT_LT(viewing.player.client().stats().round_trip, 350ms);
  EXPECT_NEAR(mean_age(frames), normal, 0.005);
  EXPECT_EQ(viewing.harness.metrics().value("tactus_congested_snapshots_total"), 0);
}

TEST(ALinkThatNarrows, CarriesAStateTransferAtItsSpeed) {
  const Link link{.latency = 25ms, .bytes_per_second = 32'000, .queue = 4s};
  EXPECT_LT(measure_late_join(link, {{"bytes", "500000"}, {"random_percent", "100"}}), 24s);
}

TEST(ALimitAtItsLeast, GrowsWhileItsSenderPaysOffADebtOnALinkThatHasHealed) {
  RateLimit limit;
  SendLog::Delivery delivery;
  TimePoint now;
  // A sender without credit sends only a small packet in each.
  const auto play_round = [&](int lost) {
    now += 250ms;
    if (limit.has_limit()) {
      ASSERT_TRUE(limit.may_send(1200, 20, now));
      limit.on_sent(30, now);
    }
    delivery.bytes += 30;
    ++delivery.acked;
    delivery.covered += 1 + lost;
    limit.end_round({.first_sent = now, .quickest_sent = now, .one_way = 0.01, .round_trip = 0.02},
                    {.time = to_seconds(now.time_since_epoch()), .delivery = delivery, .last_sent = now});
  };
  for (int count = 0; count < 6; ++count) play_round(/*lost=*/2);
  ASSERT_TRUE(limit.has_limit());
  for (int count = 0; count < 5; ++count) play_round(/*lost=*/0);

  for (int count = 0; count < 2; ++count) limit.on_sent(1200, now);
  const auto began = now;
  while (limit.credit_bytes() <= 0 && now < began + 1min) play_round(/*lost=*/0);
  EXPECT_LT(to_seconds(now - began), 2.5);
}

TEST(RandomLoss, IsNoCongestionAndIsMeasuredEachWay) {
  for (const auto& link : {Link::wifi(), Link::bad()}) {
    Viewing viewing{{.link = link, .movers = 150}};
    EXPECT_EQ(congested_share(viewing.run_for(2min)), 0);
  }
  Viewing heavy{{.link = {.latency = 25ms, .loss = 0.4}}};
  heavy.run_for(20s);
  EXPECT_LT(congested_share(heavy.run_for(1min)), 0.05);

  Viewing lopsided{{.link = {.latency = 40ms, .jitter = 6ms}}};
  set_link_one_way(lopsided.player, Direction::to_client, {.latency = 40ms, .loss = 0.15});
  lopsided.run_for(10s);
  const auto stats = lopsided.player.client().stats();
  EXPECT_NEAR(stats.loss_down, 0.15, 0.05);
  EXPECT_NEAR(stats.loss_up, 0, 0.01);
  EXPECT_NEAR(to_seconds(stats.jitter), 0.004, 0.001);
}

TEST(ALongerRoute, IsNoCongestionAndNorIsAnOutage) {
  Viewing viewing{{.link = Link::broadband()}};
  viewing.player.set_link({.latency = 200ms, .jitter = 5ms});
  EXPECT_EQ(congested_share(viewing.run_for(1min)), 0);
  viewing.player.set_link(dead_link());
  viewing.run_for(3s);
  viewing.player.set_link(Link::broadband());
  EXPECT_EQ(congested_share(viewing.run_for(20s)), 0);
}

TEST(AnotherFlowsQueue, IsYieldedToOnlyNowAndThen) {
  Viewing viewing{{.link = {.latency = 225ms}}};
  const auto bytes = [&] { return static_cast<double>(viewing.player.client().stats().bytes_received); };
  const auto usual = measure_down_bytes_per_second({{.latency = 225ms}});
  const auto before = bytes();
  Random random{1};
  // It rises and falls as that of a bulk transfer does.
  Duration queue{};
  double share = 0;
  for (int tenth = 0; tenth < 3000; ++tenth) {
    queue = queue > 80ms && random.chance(0.03) ? 0ms : queue + 1500us;
    viewing.player.set_link({.latency = 225ms + queue});
    share += congested_share(viewing.run_for(100ms)) / 3000;
  }
  EXPECT_LT(share, 0.4);
  EXPECT_GT((bytes() - before) / 300, 0.9 * usual);
}

TEST(ALongRoundTrip, MakesSnapshotsGrowGently) {
  const auto bytes_at = [](Duration round_trip) {
    return measure_down_bytes_per_second({.link = {.latency = round_trip / 2}, .movers = 150});
  };
  const auto usual = bytes_at(500ms);
  EXPECT_LT(bytes_at(600ms), 1.15 * usual);
  EXPECT_LT(bytes_at(2s), 1.6 * usual);
}

}  // namespace
}  // namespace tactus::testing
