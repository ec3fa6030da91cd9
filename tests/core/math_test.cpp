#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "golden_math.hpp"

namespace with_using_directive {

using namespace tactus;  // NOLINT(*-using-namespace): as a program of the first release may have it
inline double area(double side) { return pow(side, 2) + log(1.0); }

}  // namespace with_using_directive

namespace tactus::testing {
namespace {

TEST(Math, AgreesWithTheStandardLibrary) {
  Random random{1};
  const auto is_near = [](double ours, double theirs, double share) {
    return std::abs(ours - theirs) <= share * std::abs(theirs);
  };
  for (int round = 0; round < 100'000; ++round) {
    const auto unit = random.between(-1, 1);
    const auto power = unit * std::pow(10, random.between(-3, 2.8));
    const auto size = std::exp(power);
    const auto other = size * random.between(-9, 9);
    ASSERT_NEAR(tactus::asin(unit), std::asin(unit), 1e-15) << unit;
    ASSERT_NEAR(tactus::acos(unit), std::acos(unit), 1e-15) << unit;
    ASSERT_PRED3(is_near, tactus::tan(1.5 * unit), std::tan(1.5 * unit), 2e-15);
    ASSERT_PRED3(is_near, tactus::exp(power), size, 1e-15);
    ASSERT_PRED3(is_near, tactus::log(size), std::log(size), 1e-15);
    ASSERT_PRED3(is_near, tactus::hypot(size, other), std::hypot(size, other), 1e-15);
    ASSERT_PRED3(is_near, tactus::pow(size, unit), std::pow(size, unit), 1e-12);
  }
}

TEST(Math, IsExactWhereAGameWouldNoticeAndNeverGivesNaN) {
  EXPECT_EQ(tactus::pow(3, 4) + tactus::pow(-2, -1) + tactus::pow(-1, 101), 79.5);
  EXPECT_EQ(tactus::hypot(3, 4) + tactus::exp(0) + tactus::log(1), 6);
  EXPECT_EQ(tactus::acos(-1.5), std::numbers::pi);
  EXPECT_EQ(tactus::log(0), -HUGE_VAL);
  EXPECT_EQ(tactus::exp(1000), HUGE_VAL);
  const std::array odd{std::nan(""), HUGE_VAL, -HUGE_VAL, 0.0, -1.0, -0.5, 1.0, 1e308, 5e-324};
  for (const auto a : odd) {
    for (const auto value : {tactus::tan(a), tactus::asin(a), tactus::acos(a), tactus::exp(a), tactus::log(a)})
      EXPECT_FALSE(std::isnan(value)) << a;
    for (const auto b : odd)
      EXPECT_FALSE(std::isnan(tactus::pow(a, b)) || std::isnan(tactus::hypot(a, b))) << a << " " << b;
  }
  EXPECT_EQ(with_using_directive::area(3), 9);
}

TEST(Math, HasItsGoldenValues) { EXPECT_EQ(hash_of_math(), golden_math_hash); }

TEST(FixedPoint, AgreesWithRealNumbersAndRoundsTowardsZero) {
  static_assert(Fixed{1.5} * 2 - 1 == 2 && Fixed{-7} / 2 == Fixed{-3.5} && sqrt(Fixed{9}) == 3);
  static_assert(Fixed{-0.5}.floor() == -1 && abs(Fixed{-2}) == 2 && Fixed{1} / 0 == Fixed{1e300});
  Random random{1};
  for (int round = 0; round < 20'000; ++round) {
    const Fixed a{random.between(-1000, 1000)};
    const Fixed b{random.between(0.01, 1000)};
    ASSERT_NEAR((a * b).to_double(), a.to_double() * b.to_double(), 4e-10);
    ASSERT_NEAR((a / b).to_double(), a.to_double() / b.to_double(), 3e-10);
    ASSERT_NEAR(sqrt(b).to_double(), std::sqrt(b.to_double()), 3e-10);
    ASSERT_TRUE(-a * b == -(a * b) && a / -b == -(a / b));
  }
}

}  // namespace
}  // namespace tactus::testing
