#pragma once

#include <optional>
#include <string>
#include <variant>

#include "crypto/jwt.hpp"
#include "host/datagram.hpp"
#include "host/lanes.hpp"
#include "messages/goodbye.hpp"
#include "transport/connection.hpp"

namespace tactus {

// How long a cookie, and a handshake that was answered, stay good.
inline constexpr Duration handshake_lifetime = std::chrono::seconds{10};
// The oldest are forgotten first, so a flood must outrun a real player's round trip to displace them.
inline constexpr std::size_t max_half_open = 4096;

// Names a seat for a resume. It is random.
using Ticket = std::uint64_t;

// For how many seats of each tick thread, and for how long, a resume is told why its seat ended.
inline constexpr std::size_t max_ended_seats = 4096;
inline constexpr Duration ended_seat_lifetime = std::chrono::minutes{10};

// Names one room for all time. A name can be used again after its room has closed; this is not.
using RoomId = std::uint64_t;

// The room that a player is to enter. The first of them to arrive opens it, unless it wakes.
struct RoomAssignment {
  RoomId id = 0;
  std::string name;
  Lane lane = 0;
  bool automatic = false;  // it is for players who name no room
  bool wakes = false;      // it opens from an image, which its players wait for
  bool inherited = false;  // that image is another server's, which may yet keep the room
};

// That, or why there is none.
using Destination = std::variant<RoomAssignment, Goodbye>;

// A handshake that was answered. It holds no seat: a hello can be replayed, so only the first packet under the new
// keys proves that somebody is there.
struct Admission {
  SessionSetup session;
  Route route;
  Ticket ticket = 0;

  // A resume has neither.
  std::optional<Claims> claims;
  Destination destination;
  bool has_met_overload = false;  // so the next thread that is too busy refuses it
};

}  // namespace tactus
