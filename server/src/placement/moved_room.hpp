#pragma once

#include <optional>
#include <string>

#include <tactus/time.hpp>

#include "net/web_address.hpp"
#include "packets/redirect.hpp"

namespace tactus {

// Of a server that rooms go to.
struct HeirAddress {
  // Empty if it has no gateway.
  [[nodiscard]] std::string web_address() const { return web_address_at(web_address_in(for_clients), for_backend); }

  std::string for_backend;
  std::string for_clients;  // as in a Redirect
  std::string peer;         // as PeerLink::peer gives it
};

// What a giver remembers of a room, so that its name opens no second one.
struct MovedRoom {
  // As long as a token lasts, unless its maker says otherwise.
  static constexpr Duration memory = std::chrono::hours{1};

  std::string room;
  std::string match_id;
  std::int64_t tick = 0;  // its last here
  HeirAddress heir;
  Duration age{};
};

// For the data folder. While that holds a room as moved, no server goes on from what else it has of the match.
struct MoveNote {
  std::string room;
  std::optional<MovedRoom> move;  // none if the room has stayed, or is to be forgotten
  std::uint64_t serial = 0;       // comes back once it is stored
};

}  // namespace tactus
