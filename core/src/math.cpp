#include <array>
#include <cmath>
#include <numbers>

#include <tactus/math.hpp>

namespace tactus {
namespace {

using std::numbers::pi;

// π/2 in two parts. The first has 33 bits, so its product with up to 2^20 quarter turns is exact.
constexpr double quarter_turn_high = 0x1.921fb544p+0;
constexpr double quarter_turn_low = 0x1.0b4611a626331p-34;

// The coefficients of 1 − x²/(n(n+1)) + x⁴/(n(n+1)(n+2)(n+3)) − ...: the series of cos x for n = 1, and of sin x / x
// for n = 2.
consteval std::array<double, 9> terms_from(int n) {
  std::array<double, 9> terms{1};
  for (std::size_t index = 1; index < terms.size(); ++index, n += 2) terms[index] = -terms[index - 1] / (n * (n + 1));
  return terms;
}
constexpr std::array series_terms{terms_from(2), terms_from(1)};

// In two halves, which the processor works out side by side.
double series(double x, const std::array<double, 9>& terms) noexcept {
  const auto square = x * x;
  const auto fourth = square * square;
  const auto even = terms[2] + fourth * (terms[4] + fourth * (terms[6] + fourth * terms[8]));
  const auto odd = terms[1] + fourth * (terms[3] + fourth * (terms[5] + fourth * terms[7]));
  return 1 + (square * odd + fourth * even);
}

double sine_after_quarter_turns(double radians, int extra) noexcept {
  if (!std::isfinite(radians)) return 0;
  if (std::abs(radians) > 1e6) radians = std::remainder(radians, 2 * pi);
  const auto nearest = static_cast<int>(radians * (2 / pi) + std::copysign(0.5, radians));
  const auto rest = radians - nearest * quarter_turn_high - nearest * quarter_turn_low;
  // Looked up and not branched on, since no processor can guess the quadrant.
  const auto quadrant = static_cast<unsigned>(nearest + extra) % 4;
  const std::array factors{rest, 1.0, -rest, -1.0};
  return factors[quadrant] * series(rest, series_terms[quadrant % 2]);
}

// 1/23, 1/21, ... 1.
consteval std::array<double, 12> odd_reciprocals() {
  std::array<double, 12> terms{};
  for (int n = 25; auto& term : terms) term = 1.0 / (n -= 2);
  return terms;
}
constexpr std::array arctangent_terms = odd_reciprocals();

// For a slope from 0 to 1. Halving the angle twice leaves a series that is done in twelve terms.
double arctangent(double slope) noexcept {
  for (int halving = 0; halving < 2; ++halving) slope /= 1 + std::sqrt(1 + slope * slope);
  double sum = 0;
  for (const auto term : arctangent_terms) sum = term - slope * slope * sum;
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
