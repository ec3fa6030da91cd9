#include "shard/receive_rate.hpp"

#include <gtest/gtest.h>

namespace tactus {
namespace {

// For a second, ten every millisecond.
ReceiveRate inflow_of(std::size_t bytes_each) {
  ReceiveRate receive_rate;
  for (int visit = 0; visit < 1000; ++visit) {
    for (int count = 0; count < 10; ++count) receive_rate.count(bytes_each);
    receive_rate.settle(std::chrono::milliseconds{1});
  }
  return receive_rate;
}

TEST(ReceiveRate, ASmallDatagramTakesOnePlace) { EXPECT_NEAR(inflow_of(32).per_second(), 10'000, 1); }

// Linux charges 2,304 bytes for one on loopback, and a place stands for 1,024.
TEST(ReceiveRate, AFullDatagramTakesAtLeastWhatTheKernelCharges) { EXPECT_GE(inflow_of(1200).per_second(), 22'500); }

TEST(ReceiveRate, ItDiesDownAfterAFlood) {
  auto receive_rate = inflow_of(1200);
  for (int visit = 0; visit < 60; ++visit) receive_rate.settle(std::chrono::milliseconds{16});
  EXPECT_LT(receive_rate.per_second(), 1);
}

}  // namespace
}  // namespace tactus
