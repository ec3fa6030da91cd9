#pragma once

#include <cstdint>
#include <tuple>

namespace tactus {

// Seeded random numbers (SplitMix64) that are the same on every platform. Not for secrets.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed = 0) noexcept : state_{seed} {}

  constexpr std::uint64_t next() noexcept {
    auto mixed = state_ += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31U);
  }

  // A whole number from 0 up to but not including the bound.
  constexpr std::uint32_t below(std::uint32_t bound) noexcept {
    return static_cast<std::uint32_t>((next() >> 32U) * bound >> 32U);
  }

  // A number spread evenly between the two.
  constexpr double between(double low, double high) noexcept {
    return low + (high - low) * (static_cast<double>(next() >> 11U) * 0x1p-53);
  }

  // True with the given probability.
  constexpr bool chance(double probability) noexcept { return between(0, 1) < probability; }

  // So that it can be saved and loaded.
  static auto members(auto& self) { return std::tie(self.state_); }

 private:
  std::uint64_t state_;
};

}  // namespace tactus
