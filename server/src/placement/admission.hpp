#pragma once

#include "crypto/jwt.hpp"
#include "host/datagram.hpp"
#include "transport/connection.hpp"

namespace tactus {

// How long a cookie, and a handshake that was answered, stay good.
inline constexpr Duration handshake_lifetime = std::chrono::seconds{10};
// The oldest are forgotten first, so a flood must outrun a real player's round trip to displace them.
inline constexpr std::size_t max_half_open = 4096;

// How many names of matches that ended each tick thread refuses.
inline constexpr std::size_t max_ended_matches = 16'384;

// A tick thread's place among the sockets of the port, which is also the top byte of its session ids. The gate has 0.
[[nodiscard]] constexpr std::size_t socket_of(std::size_t thread) noexcept { return thread + 1; }

// Names a seat for a resume. It is random but for its top byte, which is the tick thread.
using Ticket = std::uint64_t;

// A handshake that the gate answered. It holds no seat: a hello can be replayed, so only the first packet under the
// new keys proves that somebody is there.
struct Admission {
  SessionSetup session;
  Route route;
  Ticket ticket = 0;
  std::optional<Claims> claims;  // none for a resume
};

}  // namespace tactus
