#include <gtest/gtest.h>

#include "link_model.hpp"
#include "quantiles.hpp"

namespace tactus {
namespace {

TEST(LinkModel, LosesAndDelaysAsTheBadLinkIsDefined) {
  LinkModel link{Link::bad(), 1};
  constexpr int count = 200'000;
  Quantiles delays;
  double lost = 0;
  double bursts = 0;
  bool previous_arrived = true;
  for (int sent = 0; sent < count; ++sent) {
    bool arrived = false;
    link.carry({}, Buffer(100), [&](TimePoint arrival, Bytes) {
      delays.add(to_seconds(arrival.time_since_epoch()));
      arrived = true;
    });
    lost += arrived ? 0 : 1;
    bursts += !arrived && previous_arrived ? 1 : 0;
    previous_arrived = arrived;
  }
  EXPECT_NEAR(lost / count, 0.1, 0.005);
  EXPECT_NEAR(lost / bursts, 3, 0.1);
  EXPECT_NEAR(delays.at(0.01), 0.051, 0.001);
  EXPECT_NEAR(delays.at(0.5), 0.1, 0.001);
  EXPECT_NEAR(delays.at(1), 0.15, 0.001);
}

TEST(Quantiles, NeverUnderstate) {
  Quantiles values;
  EXPECT_EQ(values.at(0.99), 0);
  for (int count = 0; count < 98; ++count) values.add(0);
  values.add(0.25);
  values.add(1e9);
  EXPECT_EQ(values.at(0.98), 0);
  EXPECT_GE(values.at(0.99), 0.25);
  EXPECT_LE(values.at(0.99), 0.25 * 1.005);
}

}  // namespace
}  // namespace tactus
