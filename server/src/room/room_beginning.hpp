#pragma once

#include "host/lanes.hpp"
#include "peer/live_room.hpp"
#include "recording/checkpoint.hpp"

namespace tactus {

// A game that was just made, and all that its room is to take over if it was loaded from an image.
struct RoomBeginning {
  enum class Kind : std::uint8_t { fresh, from_save, waking, recovered, inherited };

  Simulation simulation;
  Kind kind = Kind::fresh;
  bool is_automatic = false;
  const RoomImage* image = nullptr;
  std::optional<Buffer> first_state;  // for a recording

  Duration seat_wait{};  // at least, for the image's players
  Duration gap{};        // for which a room that was recovered stood still
  std::span<const Checkpoint::Message> undone_messages;

  // Of a room that is inherited.
  const LiveRoom* live = nullptr;
  Lane lane = 0;
  std::string_view address;  // by which the backend is to know its new server
};

}  // namespace tactus
