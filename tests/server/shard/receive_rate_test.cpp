#include "shard/receive_rate.hpp"

#include <gtest/gtest.h>

namespace tactus {
namespace {

// For a second, ten every millisecond.
Inflow inflow_of(std::size_t bytes_each) {
  Inflow inflow;
  for (int visit = 0; visit < 1000; ++visit) {
    for (int count = 0; count < 10; ++count) inflow.count(bytes_each);
    inflow.settle(std::chrono::milliseconds{1});
  }
  return inflow;
}

TEST(Inflow, ASmallDatagramTakesOnePlace) { EXPECT_NEAR(inflow_of(32).per_second(), 10'000, 1); }

// Linux charges 2,304 bytes for one on loopback, and a place stands for 1,024.
TEST(Inflow, AFullDatagramTakesAtLeastWhatTheKernelCharges) { EXPECT_GE(inflow_of(1200).per_second(), 22'500); }

TEST(Inflow, ItDiesDownAfterAFlood) {
  auto inflow = inflow_of(1200);
  for (int visit = 0; visit < 60; ++visit) inflow.settle(std::chrono::milliseconds{16});
  EXPECT_LT(inflow.per_second(), 1);
}

}  // namespace
}  // namespace tactus
