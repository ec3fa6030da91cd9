#pragma once

#include "connection.hpp"
#include "datagram.hpp"
#include "jwt.hpp"

namespace tactus {

// How long a cookie, and a handshake that was answered, stay good.
inline constexpr Duration handshake_lifetime = std::chrono::seconds{10};
// The oldest are forgotten first, so a flood must outrun a real player's round trip to displace them.
inline constexpr std::size_t max_half_open = 4096;

// A handshake that the gate answered. It holds no seat: a hello can be replayed, so only the first packet under the
// new keys proves that somebody is there.
struct Admission {
  SessionSetup session;
  Route route;
  Claims claims;
};

}  // namespace tactus
