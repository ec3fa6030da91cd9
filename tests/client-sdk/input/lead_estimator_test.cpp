#include "input/lead_estimator.hpp"

#include <gtest/gtest.h>

#include <tactus/random.hpp>

namespace tactus {
namespace {

struct InputLead : ::testing::Test {
  void add(int samples, double least, double most) {
    for (; samples > 0; --samples) estimator.add(time += 1.0 / 60, random.between(least, most));
  }

  LeadEstimator estimator;
  Random random{1};
  double time = 0;
};

TEST_F(InputLead, CoversJitterAndDoesNotChaseAnOutage) {
  add(200, 0.02, 0.06);
  EXPECT_NEAR(estimator.lead(), 0.059, 0.002);
  // What a silence of 300 ms has held arrives all at once.
  for (int held = 18; held > 0; --held) {
    add(1, held / 60.0 + 0.04, held / 60.0 + 0.04);
    EXPECT_LT(estimator.lead(), 0.08);
  }
}

TEST_F(InputLead, FollowsALongerRouteAndComesBackInHalfASecond) {
  add(200, 0.02, 0.025);
  add(30, 0.2, 0.205);
  EXPECT_GT(estimator.lead(), 0.2);
  add(200, 0.2, 0.205);
  add(32, 0.02, 0.025);
  EXPECT_LT(estimator.lead(), 0.026);
}

}  // namespace
}  // namespace tactus
