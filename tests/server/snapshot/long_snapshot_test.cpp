#include <tactus/random.hpp>

#include "play.hpp"

namespace tactus::testing {
namespace {

struct ASnapshotOfSeveralDatagrams : ::testing::Test {
  ASnapshotOfSeveralDatagrams() {
    script.publish = [](Scene& scene, std::int64_t tick) {
      Random random{static_cast<std::uint64_t>(tick)};
      for (std::uint32_t index = 0; index < 1100; ++index)
        scene.add(0, {index}).set(position, random.between(-900, 900));
    };
  }

  Script script;
};

TEST_F(ASnapshotOfSeveralDatagrams, IsSentLessOftenToASilentPlayerUntilTheyAreHeard) {
  Harness harness{script.type(), {.server = {.player_bytes_per_second = 1'000'000}}};
  auto& player = join_and_play(harness);
  const auto snapshots_in_a_second = [&] {
    const auto before = harness.metrics().value("tactus_snapshots_total");
    harness.run_for(1s);
    return harness.metrics().value("tactus_snapshots_total") - before;
  };
  EXPECT_EQ(snapshots_in_a_second(), 60);
  player.set_link(dead_link());
  harness.run_for(300ms);
  EXPECT_NEAR(snapshots_in_a_second(), 8, 2) << "each takes 7 or 8 datagrams";
  player.set_link({});
  harness.run_for(50ms);
  EXPECT_EQ(snapshots_in_a_second(), 60);
}

TEST_F(ASnapshotOfSeveralDatagrams, HoldsUpNoLongEvent) {
  script.step = [](Tick& tick) {
    if (tick.number() % 60 == 0) tick.emit(std::string(max_message_bytes, 'x'));
  };
  Harness harness{script.type(), {.server = {.player_bytes_per_second = 1'000'000}}};
  std::size_t events = 0;
  const auto count = [&](Client&, const Frame& frame, TimePoint) { events += frame.events().size(); };
  join_and_play(harness, {.link = {.latency = 10ms, .loss = 0.02}, .on_frame = count});
  harness.run_for(10s + 500ms);
  EXPECT_EQ(events, 10U);
}

}  // namespace
}  // namespace tactus::testing
