#pragma once

#include <array>
#include <optional>

#include "util/bits.hpp"

namespace tactus {

// The 32 bits of a tick, a count or an offset in a message that is not protobuf.
[[nodiscard]] inline std::array<std::uint8_t, 4> encode_counter(std::int64_t value) noexcept {
  std::array<std::uint8_t, 4> bytes{};
  BitWriter{bytes}.bits(static_cast<std::uint64_t>(value), 32);
  return bytes;
}

[[nodiscard]] inline std::int64_t read_counter(BitReader& in, std::int64_t near) noexcept {
  return expand(in.bits(32), 32, near);
}

// For a message that is nothing else.
[[nodiscard]] inline std::optional<std::int64_t> decode_counter(Bytes body, std::int64_t near) noexcept {
  BitReader in{body};
  const auto value = read_counter(in, near);
  return in.ok() ? std::optional{value} : std::nullopt;
}

}  // namespace tactus
