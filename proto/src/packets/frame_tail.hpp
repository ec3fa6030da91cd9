#pragma once

#include <cstdint>

#include "transport/packet.hpp"

namespace tactus {

// The state in a lockstep packet: the end of the stream of sealed frames, from the first byte that is not acknowledged.
struct FrameTail {
  std::int64_t offset = 0;
  Bytes bytes;
};

// The most that `write_frame_tail` needs.
[[nodiscard]] inline std::int64_t frame_tail_bits(const FrameTail& tail) noexcept {
  return 48 + 8 * std::ssize(tail.bytes);
}

inline void write_frame_tail(BitWriter& out, const FrameTail& tail) noexcept {
  out.bits(static_cast<std::uint64_t>(tail.offset), 24);
  out.golomb(tail.bytes.size(), 4);
  out.bytes(tail.bytes);
}

// The result's bytes are in the buffer.
[[nodiscard]] inline FrameTail read_frame_tail(BitReader& in, std::int64_t near_offset,
                                               DatagramBuffer& buffer) noexcept {
  const auto offset = expand(in.bits(24), 24, near_offset);
  const auto size = in.golomb(4);
  if (size > buffer.size()) in.fail();
  const auto bytes = MutableBytes{buffer}.first(in.ok() ? static_cast<std::size_t>(size) : 0);
  in.bytes(bytes);
  return {offset, bytes};
}

}  // namespace tactus
