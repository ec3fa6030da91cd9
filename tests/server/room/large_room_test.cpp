#include "play.hpp"

namespace tactus::testing {
namespace {

struct ALargeRoom : ::testing::Test {
  ALargeRoom() {
    for (int count = 0; count < players; ++count) harness.join({.display_hz = 0});
  }

  static constexpr int players = 400;
  Script script;
  Harness harness{script.type(), {.server = {.send_rate = Rate{5}, .room_size = players}}};
};

TEST_F(ALargeRoom, SeatsThoseWhoComeAtOnceAtAPace) {
  const auto clients = [this] { return harness.metrics().value("tactus_clients"); };
  ASSERT_TRUE(harness.run_until([&] { return clients() > 0; }));
  harness.run_for(100ms);
  EXPECT_NEAR(clients(), 290, 30);
  harness.run_for(300ms);
  EXPECT_EQ(clients(), players);
}

TEST_F(ALargeRoom, IsHeardOutByAThreadThatIsFarBehind) {
  harness.run_for(600ms);
  harness.set_step_cost(60ms);
  const auto heard = [this] { return harness.metrics().value("tactus_datagrams_total", "in"); };
  const auto before = heard();
  harness.run_for(1200ms);
  EXPECT_GT(heard() - before, 0.9 * 1.2 * 60 * players);
}

}  // namespace
}  // namespace tactus::testing
