#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <tuple>

namespace tactus {

// A fixed-point number with 32 bits on each side of the point: up to ±2,147,483,648, in steps of about 2.3e-10. Its
// arithmetic is on integers, so no compiler flag can change it. A result that is too large wraps.
class Fixed {
 public:
  constexpr Fixed() noexcept = default;
  template <std::integral Whole>
  constexpr Fixed(Whole whole) noexcept  // NOLINT(*-explicit-*): so that `speed * 2` and `x < 0` read as they should
      : raw_{static_cast<std::int64_t>(static_cast<std::uint64_t>(whole) << fraction_bits)} {}
  // The nearest that there is. NaN is 0.
  constexpr explicit Fixed(double value) noexcept
      : raw_{value >= 0x1p31    ? INT64_MAX
             : value <= -0x1p31 ? INT64_MIN
             : value > 0
                 ? static_cast<std::int64_t>(value * one + 0.5)  // NOLINT(*-roundings): llround is not constexpr
             : value < 0 ? static_cast<std::int64_t>(value * one - 0.5)
                         : 0} {}

  [[nodiscard]] static constexpr Fixed from_raw(std::int64_t raw) noexcept {
    Fixed made;
    made.raw_ = raw;
    return made;
  }

  // The value times 2^32.
  [[nodiscard]] constexpr std::int64_t raw() const noexcept { return raw_; }
  // For a scene, or for the functions of <tactus/math.hpp>. It is the same everywhere too.
  [[nodiscard]] constexpr double to_double() const noexcept { return static_cast<double>(raw_) / one; }
  // The largest whole number that is not above it.
  [[nodiscard]] constexpr std::int32_t floor() const noexcept {
    return static_cast<std::int32_t>(raw_ >> fraction_bits);
  }

  friend constexpr Fixed operator+(Fixed left, Fixed right) noexcept { return wrap(left.bits() + right.bits()); }
  friend constexpr Fixed operator-(Fixed left, Fixed right) noexcept { return wrap(left.bits() - right.bits()); }
  friend constexpr Fixed operator-(Fixed value) noexcept { return wrap(0 - value.bits()); }

  // Both round towards zero, so a game behaves the same to the left as to the right.
  friend constexpr Fixed operator*(Fixed left, Fixed right) noexcept {
    const auto a = left.size();
    const auto b = right.size();
    const auto low_product = (a & fraction_mask) * (b & fraction_mask) >> fraction_bits;
    const auto size = (a >> fraction_bits) * b + (a & fraction_mask) * (b >> fraction_bits) + low_product;
    return wrap((left.raw_ < 0) != (right.raw_ < 0) ? 0 - size : size);
  }

  // A division by zero gives the largest number of the dividend's sign, or 0.
  friend constexpr Fixed operator/(Fixed left, Fixed right) noexcept {
    const auto divisor = right.size();
    if (divisor == 0) return from_raw(left.raw_ == 0 ? 0 : left.raw_ < 0 ? -INT64_MAX : INT64_MAX);
    auto size = left.size() / divisor;
    auto rest = left.size() % divisor;
    for (unsigned bit = 0; bit < fraction_bits; ++bit) {
      const bool fits = (rest *= 2) >= divisor;
      rest -= fits ? divisor : 0;
      size = 2 * size + (fits ? 1 : 0);
    }
    return wrap((left.raw_ < 0) != (right.raw_ < 0) ? 0 - size : size);
  }

  constexpr Fixed& operator+=(Fixed other) noexcept { return *this = *this + other; }
  constexpr Fixed& operator-=(Fixed other) noexcept { return *this = *this - other; }
  constexpr Fixed& operator*=(Fixed other) noexcept { return *this = *this * other; }
  constexpr Fixed& operator/=(Fixed other) noexcept { return *this = *this / other; }
  constexpr auto operator<=>(const Fixed&) const noexcept = default;  // NOLINT(*-use-nullptr): for the implied 0

  friend constexpr Fixed abs(Fixed value) noexcept { return wrap(value.size()); }

  // Rounded down, and 0 for a negative number. It finds one bit of the root for every two of the value.
  friend constexpr Fixed sqrt(Fixed value) noexcept {
    std::uint64_t root = 0;
    std::uint64_t rest = 0;
    auto digits = value.raw_ < 0 ? 0 : value.bits();
    for (unsigned pair = 0; pair < (64 + fraction_bits) / 2; ++pair, digits <<= 2U) {
      rest = rest << 2U | digits >> 62U;
      const bool fits = rest > 4 * root;
      rest -= fits ? 4 * root + 1 : 0;
      root = 2 * root + (fits ? 1 : 0);
    }
    return wrap(root);
  }

  // So that it can be saved and loaded.
  static auto members(auto& self) { return std::tie(self.raw_); }

 private:
  static constexpr unsigned fraction_bits = 32;
  static constexpr std::uint64_t fraction_mask = UINT32_MAX;
  static constexpr double one = 0x1p32;

  [[nodiscard]] static constexpr Fixed wrap(std::uint64_t bits) noexcept {
    return from_raw(static_cast<std::int64_t>(bits));
  }
  [[nodiscard]] constexpr std::uint64_t bits() const noexcept { return static_cast<std::uint64_t>(raw_); }
  [[nodiscard]] constexpr std::uint64_t size() const noexcept { return raw_ < 0 ? 0 - bits() : bits(); }

  std::int64_t raw_ = 0;
};

}  // namespace tactus
