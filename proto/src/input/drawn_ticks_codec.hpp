#pragma once

#include "input_frame.hpp"
#include "util/bits.hpp"

namespace tactus {

inline void write_drawn_ticks(BitWriter& out, const DrawnTicks& drawn) noexcept {
  out.golomb(drawn.age, 3);
  out.golomb(drawn.apart, 2);
}

[[nodiscard]] inline DrawnTicks read_drawn_ticks(BitReader& in) noexcept {
  const auto age = in.golomb(3);
  const auto apart = in.golomb(2);
  if (age > UINT16_MAX || apart == 0 || apart >= age) in.fail();
  return {static_cast<std::uint16_t>(age), static_cast<std::uint16_t>(apart)};
}

}  // namespace tactus
