#include "util/bits.hpp"

#include <gtest/gtest.h>

#include <tactus/random.hpp>

namespace tactus {
namespace {

TEST(Bits, AreWrittenMostSignificantFirst) {
  Buffer buffer(4);
  BitWriter out{buffer};
  out.bits(0b101, 3);
  out.golomb(0, 0);  // 1
  out.golomb(4, 0);  // 00101
  out.golomb(5, 2);  // 01001
  const auto written = out.finish();
  EXPECT_EQ(Buffer(written.begin(), written.end()), (Buffer{0b1011'0010, 0b1010'0100}));
}

TEST(Bits, ReadBackAsTheyWereWritten) {
  Random random{1};
  Buffer buffer(32'000);
  BitWriter out{buffer};
  const auto each_value = [](Random source, auto use) {
    for (int round = 0; round < 1000; ++round) {
      const auto width = source.below(max_value_bits - 1);
      const auto order = source.below(20);
      use(low_bits(source.next(), width), width, order);
    }
  };
  each_value(random, [&](std::uint64_t value, unsigned width, unsigned order) {
    out.bits(value, width);
    out.golomb(value, order);
  });
  BitReader in{out.finish()};
  each_value(random, [&](std::uint64_t value, unsigned width, unsigned order) {
    ASSERT_EQ(in.bits(width), value);
    ASSERT_EQ(in.golomb(order), value);
  });
  EXPECT_TRUE(in.ok());
}

TEST(Bits, AWriterCountsPastItsEndWithoutWritingThere) {
  Buffer buffer{0, 0, 7};
  BitWriter out{MutableBytes{buffer}.first(2)};
  out.bits(UINT32_MAX, 32);
  EXPECT_EQ(out.bits_left(), -16);
  EXPECT_EQ(buffer[2], 7);
}

TEST(Bits, AReaderFailsOnShortDataAndOnAnEndlessCode) {
  const Buffer zeros(20);
  BitReader endless{zeros};
  EXPECT_EQ(endless.golomb(0), 0U);
  EXPECT_FALSE(endless.ok());

  const Buffer ones{0xFF};
  BitReader short_data{ones};
  EXPECT_EQ(short_data.bits(9), 0U);
  EXPECT_FALSE(short_data.ok());
}

TEST(Expand, FindsTheNearestNumberAcrossAWrap) {
  for (const std::int64_t near : {0LL, 65'535LL, 65'536LL, (1LL << 32) - 1}) {
    for (const std::int64_t distance : {-32'767, -1, 0, 1, 32'768}) {
      EXPECT_EQ(expand(static_cast<std::uint16_t>(near + distance), 16, near), near + distance);
    }
  }
}

}  // namespace
}  // namespace tactus
