#include "play.hpp"
#include "session/report_filter.hpp"

namespace tactus::testing {
namespace {

TEST(Reports, BringWhatAPlayerSawToTheServersMetrics) {
  Script script;
  Harness harness{script.type()};
  double frames = 0;
  double starved = 0;
  double delay = 0;
  auto& player = join_and_play(
      harness, {.link = {.latency = 30ms}, .on_frame = [&](Client& client, const Frame& frame, TimePoint) {
                  if (client.state() != ClientState::playing) return;
                  ++frames;
                  starved += frame.starved() ? 1 : 0;
                  delay += to_seconds(frame.delay());
                }});
  harness.run_for(10s);
  player.pause(210ms);
  harness.run_for(10s);
  harness.stall_server(500ms);
  harness.run_for(40s);

  const auto metrics = harness.metrics();
  const auto mean = [&](const std::string& name) {
    return metrics.value(name + "_sum") / metrics.value(name + "_count");
  };
  EXPECT_NEAR(metrics.value("tactus_client_frames_total"), frames - 30, 35);
  EXPECT_GT(starved, 20);
  EXPECT_EQ(metrics.value("tactus_client_starved_frames_total"), starved);
  EXPECT_NEAR(metrics.value("tactus_client_dropped_frames_total"), 11.5, 0.5);
  EXPECT_NEAR(mean("tactus_client_delay_seconds"), delay / frames, 0.001);
  EXPECT_NEAR(mean("tactus_client_rtt_seconds"), 0.06, 0.002);
}

TEST(Reports, WeighNoMoreThanAnHonestClientsCould) {
  Counters counters;
  ReportFilter filter{Rate{60}};
  filter.begin(0);
  for (std::int64_t tick = 1; tick <= 600; ++tick) {
    for (int count = 0; count < 32; ++count) filter.count({UINT32_MAX, UINT32_MAX, UINT32_MAX, 1h, 1h}, tick, counters);
  }
  EXPECT_LE(counters.client_frames + counters.client_dropped_frames, 10'000U);
  EXPECT_EQ(counters.client_starved_frames, counters.client_frames);
  EXPECT_EQ(counters.client_delay.sum.seconds(), 20 * 2.5);
  EXPECT_EQ(counters.client_round_trip.sum.seconds(), 20 * 2.5);
}

}  // namespace
}  // namespace tactus::testing
