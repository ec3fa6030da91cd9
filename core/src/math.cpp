#include <cmath>
#include <numbers>

#include <tactus/math.hpp>

namespace tactus {
namespace {

using std::numbers::pi;

// π/2 in two parts. The first has 33 bits, so its product with up to 2^20 quarter turns is exact.
constexpr double quarter_turn_high = 0x1.921fb544p+0;
constexpr double quarter_turn_low = 0x1.0b4611a626331p-34;

// 1 − x²/(n(n+1)) · (1 − x²/((n+2)(n+3)) · (...)): the series of cos x for n = 1, and of sin x / x for n = 2.
double series(double x, int first) noexcept {
  double sum = 1;
  for (int n = first + 14; n >= first; n -= 2) sum = 1 - x * x / (n * (n + 1)) * sum;
  return sum;
}

double sine_after_quarter_turns(double radians, int extra) noexcept {
  if (!std::isfinite(radians)) return 0;
  if (std::abs(radians) > 1e6) radians = std::remainder(radians, 2 * pi);
  const auto quarters = std::round(radians / (pi / 2));
  const auto rest = radians - quarters * quarter_turn_high - quarters * quarter_turn_low;
  const auto quadrant = static_cast<unsigned>(static_cast<int>(quarters) + extra) % 4;
  const auto magnitude = quadrant % 2 == 0 ? rest * series(rest, 2) : series(rest, 1);
  return quadrant < 2 ? magnitude : -magnitude;
}

// For a slope from 0 to 1. Halving the angle twice leaves a series that is done in twelve terms.
double arctangent(double slope) noexcept {
  for (int halving = 0; halving < 2; ++halving) slope /= 1 + std::sqrt(1 + slope * slope);
  double sum = 0;
  for (int n = 23; n >= 1; n -= 2) sum = 1.0 / n - slope * slope * sum;
  return 4 * slope * sum;
}

}  // namespace

double sin(double radians) noexcept { return sine_after_quarter_turns(radians, 0); }

double cos(double radians) noexcept { return sine_after_quarter_turns(radians, 1); }

double atan2(double y, double x) noexcept {
  if (!std::isfinite(x) || !std::isfinite(y) || (x == 0 && y == 0)) return 0;
  const auto across = std::abs(x);
  const auto up = std::abs(y);
  const auto acute = up <= across ? arctangent(up / across) : pi / 2 - arctangent(across / up);
  return std::copysign(x < 0 ? pi - acute : acute, y);
}

}  // namespace tactus
