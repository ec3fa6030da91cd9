#pragma once

#include <cstdint>

#include "transport/packet.hpp"

namespace tactus {

// A numbered piece of something large, which fills a server's packet of its own. All but the last are of one size.
struct Piece {
  std::uint8_t transfer = 0;  // for a saved state, its epoch
  std::uint32_t index = 0;
  Bytes bytes;
};

// What such a packet takes besides the piece's bytes, at most: header, acknowledgements, flags, numbers and tag.
inline constexpr std::size_t piece_framing_bytes = 80;

inline void write_piece(BitWriter& out, const Piece& piece) noexcept {
  static_cast<void>(out.finish());
  out.bits(piece.transfer, 8);
  out.bits(piece.index, 32);
  out.bytes(piece.bytes);
}

// The result's bytes are the reader's.
[[nodiscard]] inline Piece read_piece(BitReader& in) noexcept {
  in.align();
  return {static_cast<std::uint8_t>(in.bits(8)), static_cast<std::uint32_t>(in.bits(32)), in.rest()};
}

}  // namespace tactus
