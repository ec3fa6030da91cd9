#include <algorithm>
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

// The logarithm of 2 in two parts. The first has 32 bits, so its product with any exponent of a double is exact.
constexpr double log_two_high = 0x1.62e42feep-1;
constexpr double log_two_low = 0x1.a39ef35793c76p-33;
constexpr int most_multiplied_exponent = 64;

double whole_power(double base, int exponent) noexcept {
  double power = 1;
  for (auto rest = std::abs(exponent); rest > 0; rest /= 2, base *= base) {
    if (rest % 2 != 0) power *= base;
  }
  return exponent < 0 ? 1 / power : power;
}

double cosine_of(double sine) noexcept { return std::sqrt((1 - sine) * (1 + sine)); }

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

template <class>
double tan(double radians) noexcept {
  return std::isfinite(radians) ? sin(radians) / cos(radians) : 0;
}

template <class>
double asin(double sine) noexcept {
  sine = std::clamp(sine, -1.0, 1.0);
  return atan2(sine, cosine_of(sine));
}

template <class>
double acos(double cosine) noexcept {
  cosine = std::clamp(cosine, -1.0, 1.0);
  return atan2(cosine_of(cosine), cosine);
}

// A power of 2, times the series for what is left.
template <class>
double exp(double x) noexcept {
  if (std::isnan(x)) return 0;
  x = std::clamp(x, -750.0, 750.0);
  const auto twos = std::round(x / std::numbers::ln2);
  const auto rest = x - twos * log_two_high - twos * log_two_low;
  double sum = 1;
  for (int term = 14; term > 0; --term) sum = 1 + sum * rest / term;
  // In two factors, so that a multiplication rounds a result that is too small, and no library does.
  const auto half = static_cast<int>(twos) / 2;
  return std::ldexp(sum, half) * std::ldexp(1.0, static_cast<int>(twos) - half);
}

// The exponent, and twice the series of the inverse hyperbolic tangent for a mantissa near 1.
template <class>
double log(double x) noexcept {
  if (!(x > 0)) return x == 0 ? -HUGE_VAL : 0;
  if (std::isinf(x)) return x;
  int twos = 0;
  auto mantissa = std::frexp(x, &twos);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --twos;
  }
  const auto ratio = (mantissa - 1) / (mantissa + 1);
  double sum = 0;
  for (const auto term : arctangent_terms) sum = term + ratio * ratio * sum;
  return twos * log_two_high + (2 * ratio * sum + twos * log_two_low);
}

template <class>
double hypot(double x, double y) noexcept {
  if (std::isnan(x) || std::isnan(y)) return 0;
  // Scaled by a power of 2, which is exact, so that neither square overflows or vanishes.
  const auto larger = std::max(std::abs(x), std::abs(y));
  const auto scale = larger > 0x1p500 ? 0x1p-600 : larger < 0x1p-500 ? 0x1p600 : 1;
  return std::sqrt(x * scale * (x * scale) + y * scale * (y * scale)) / scale;
}

template <class>
double pow(double base, double exponent) noexcept {
  if (std::isnan(base) || std::isnan(exponent)) return 0;
  const bool is_whole = std::floor(exponent) == exponent;
  if (is_whole && std::abs(exponent) <= most_multiplied_exponent) return whole_power(base, static_cast<int>(exponent));
  if (base < 0 && !is_whole) return 0;
  const auto size = std::abs(base) == 1 ? 1 : tactus::exp(exponent * tactus::log(std::abs(base)));
  return base < 0 && std::abs(std::remainder(exponent, 2)) == 1 ? -size : size;
}

template double tan<>(double) noexcept;
template double asin<>(double) noexcept;
template double acos<>(double) noexcept;
template double exp<>(double) noexcept;
template double log<>(double) noexcept;
template double hypot<>(double, double) noexcept;
template double pow<>(double, double) noexcept;

}  // namespace tactus
