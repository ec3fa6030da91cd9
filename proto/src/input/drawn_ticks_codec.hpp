#pragma once

#include "input_frame.hpp"
#include "util/bits.hpp"

namespace tactus {

// No age is 0, so that announces entities that were drawn ahead. The ticks must not be empty.
inline void write_drawn_ticks(BitWriter& out, const DrawnTicks& drawn) noexcept {
  if (drawn.ahead_count > 0) {
    out.golomb(0, 3);
    out.bits(drawn.ahead_count - 1U, bits_for(DrawnTicks::max_ahead));
    for (std::size_t at = 0; at < drawn.ahead_count; ++at) {
      out.golomb(drawn.ahead_indices[at], 4);
      out.golomb(zigzag(drawn.ahead_leads[at]), 7);
    }
    if (!out.flag(drawn.apart > 0)) return;
  }
  out.golomb(drawn.age, 3);
  out.golomb(drawn.apart, 2);
}

[[nodiscard]] inline DrawnTicks read_drawn_ticks(BitReader& in) noexcept {
  DrawnTicks drawn;
  auto age = in.golomb(3);
  if (age == 0) {
    drawn.ahead_count = static_cast<std::uint8_t>(in.bits(bits_for(DrawnTicks::max_ahead)) + 1);
    for (std::size_t at = 0; at < drawn.ahead_count; ++at) {
      const auto index = in.golomb(4);
      const auto lead = in.golomb(7);
      if (index > UINT32_MAX || lead > UINT16_MAX) in.fail();
      drawn.ahead_indices[at] = static_cast<std::uint32_t>(index);
      drawn.ahead_leads[at] = static_cast<std::int16_t>(unzigzag(lead));
    }
    if (!in.flag()) return drawn;
    age = in.golomb(3);
  }
  const auto apart = in.golomb(2);
  if (age > UINT16_MAX || apart == 0 || apart >= age) in.fail();
  drawn.age = static_cast<std::uint16_t>(age);
  drawn.apart = static_cast<std::uint16_t>(apart);
  return drawn;
}

}  // namespace tactus
