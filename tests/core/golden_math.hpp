#pragma once

#include <bit>

#include <tactus/fixed.hpp>
#include <tactus/math.hpp>
#include <tactus/random.hpp>

namespace tactus::testing {

// What `hash_of_math` gives with every compiler and processor. Recordings depend on it, so it never changes.
inline constexpr std::uint64_t golden_math_hash = 3'082'849'069'133'271'772;

// Of the bits of every deterministic function, for arguments of every size.
[[nodiscard]] inline std::uint64_t hash_of_math() noexcept {
  Random random{1};
  std::uint64_t hash = 0;
  const auto mix = [&](std::uint64_t bits) { hash = Random{hash ^ bits}.next(); };
  for (int round = 0; round < 20'000; ++round) {
    const auto scale = static_cast<double>(std::uint64_t{1} << random.below(24)) / 4096;
    const auto a = random.between(-scale, scale);
    const auto b = random.between(-scale, scale);
    for (const auto value :
         {tactus::sin(a), tactus::cos(a), tactus::tan(a), tactus::asin(a), tactus::acos(a), tactus::atan2(a, b),
          tactus::exp(a), tactus::log(a), tactus::hypot(a, b), tactus::pow(a, b), tactus::pow(a, round % 200 - 100)}) {
      mix(std::bit_cast<std::uint64_t>(value));
    }
    for (const auto value : {Fixed{a} * Fixed{b}, Fixed{a} / Fixed{b}, sqrt(Fixed{a})})
      mix(static_cast<std::uint64_t>(value.raw()));
  }
  return hash;
}

}  // namespace tactus::testing
