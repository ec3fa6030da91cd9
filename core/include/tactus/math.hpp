#pragma once

// Functions that give the same bits with every compiler and processor, which the standard library's do not. None ever
// gives NaN, whose bits differ too. Arithmetic, std::sqrt, std::floor, std::round and std::remainder are exact by
// IEEE 754, and need no stand-in.
namespace tactus {

// Each is within 1e-15 of the true value for angles up to a million radians, and gives 0 for one that is not finite.
[[nodiscard]] double sin(double radians) noexcept;
[[nodiscard]] double cos(double radians) noexcept;

// From −π to π, within 1e-15. It is 0 at the origin, and if either argument is not finite.
[[nodiscard]] double atan2(double y, double x) noexcept;

// Call those below as `tactus::exp(x)`. They are templates only so that a bare `exp(x)`, after `using namespace
// tactus`, still compiles and means the C library's. Each gives 0 for NaN, and wherever its result would be NaN.

// sin over cos.
template <class = void>
[[nodiscard]] double tan(double radians) noexcept;
// Each is within 1e-15, and takes an argument beyond ±1 as ±1.
template <class = void>
[[nodiscard]] double asin(double sine) noexcept;
template <class = void>
[[nodiscard]] double acos(double cosine) noexcept;

// Each is within 1e-15 of its result. The logarithm of 0 is −∞.
template <class = void>
[[nodiscard]] double exp(double x) noexcept;
template <class = void>
[[nodiscard]] double log(double x) noexcept;
template <class = void>
[[nodiscard]] double hypot(double x, double y) noexcept;
// Within 1e-12 of its result. Whole exponents up to ±64 are plain multiplications, so `pow(3, 4)` is exactly 81.
template <class = void>
[[nodiscard]] double pow(double base, double exponent) noexcept;

}  // namespace tactus
