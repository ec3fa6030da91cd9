#pragma once

// Trigonometry that gives the same bits with every compiler and processor, which the standard library's does not.
// Arithmetic, std::sqrt, std::floor, std::round and std::remainder are exact by IEEE 754, and need no stand-in.
namespace tactus {

// Each is within 1e-15 of the true value for angles up to a million radians, and gives 0 for one that is not finite.
[[nodiscard]] double sin(double radians) noexcept;
[[nodiscard]] double cos(double radians) noexcept;

// From −π to π, within 1e-15. It is 0 at the origin, and if either argument is not finite.
[[nodiscard]] double atan2(double y, double x) noexcept;

}  // namespace tactus
