#pragma once

#include <cstdint>

#include "util/bits.hpp"

namespace tactus {

// What a lockstep client says of its latest tick.
struct Checksum {
  std::uint8_t epoch = 0;  // of the saved state that its simulation began from
  std::int64_t tick = 0;
  std::uint32_t chain = 0;

  bool operator==(const Checksum&) const = default;
};

inline void write_checksum(BitWriter& out, const Checksum& checksum) noexcept {
  out.bits(checksum.epoch, 8);
  out.bits(static_cast<std::uint64_t>(checksum.tick), 24);
  out.bits(checksum.chain, 32);
}

[[nodiscard]] inline Checksum read_checksum(BitReader& in, std::int64_t near_tick) noexcept {
  return {static_cast<std::uint8_t>(in.bits(8)), expand(in.bits(24), 24, near_tick),
          static_cast<std::uint32_t>(in.bits(32))};
}

}  // namespace tactus
