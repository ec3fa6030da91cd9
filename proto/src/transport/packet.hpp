#pragma once

#include <array>
#include <cstdint>

#include "util/bits.hpp"

namespace tactus {

inline constexpr std::uint16_t protocol_version = 1;

inline constexpr std::size_t largest_datagram_bytes = 1200;
// The lowest that a server may set its limit: the largest record of a snapshot still fits beside the headers.
inline constexpr std::size_t smallest_datagram_limit_bytes = 900;
// What fits in the smallest packet of QUIC, beside its longest header.
inline constexpr std::size_t largest_web_datagram_bytes = 1150;

// The most that a server's packet takes besides its fragments and its state: header, acknowledgements, time and tag.
inline constexpr std::size_t max_framing_bytes = 128;
inline constexpr std::size_t usual_framing_bytes = 34;

// What UDP and IPv4 add to each datagram.
inline constexpr std::size_t udp_header_bytes = 28;

using DatagramBuffer = std::array<std::uint8_t, largest_datagram_bytes>;

// The first four bytes of every datagram. Only the server knows what they mean, but that 0 is for handshakes.
using SessionId = std::uint32_t;
inline constexpr SessionId handshake_session = 0;

// Also the packet's nonce.
using PacketNumber = std::int64_t;

// The random bytes with which a new address proves that it receives.
using Challenge = std::array<std::uint8_t, 8>;

// Why a datagram was not used.
enum class Drop : std::uint8_t {
  malformed,
  unauthenticated,
  replayed,
  unknown_session,
  rate_limited,
  receive_buffer_full,
  send_failed,
};

// A datagram too short to have an id counts as a handshake, which is where the kernel delivers it too.
[[nodiscard]] inline SessionId session_of(Bytes datagram) noexcept {
  return static_cast<SessionId>(BitReader{datagram}.bits(32));
}

}  // namespace tactus
