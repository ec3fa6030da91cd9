#pragma once

#include <cstdint>

namespace tactus {

// What a game can need in its frames or its saved state that the first release does not have. These must be the same
// for all who simulate a room, so in lockstep a client whose SDK lacks one is refused.
enum class GameFeature : std::uint8_t {
  // `Tick::seen_by` ignores a `Scene::show` whose id is of an older generation. Snapshot rooms always have it.
  rewind_generations,
  // The game may call `Tick::set_paused`.
  pause,
  // The game may call `Tick::set_speed`.
  speed,
  // The backend may send the room messages, which `Tick::backend_messages` lists.
  backend_messages,
  // `Tick::recovered` tells the game that its room has been recovered from a crash.
  recovery_notice,
  // The past scenes of lag compensation are saved as their changes, and left out of each tick's checksum, which is far
  // cheaper. Snapshot rooms always have it.
  compact_rewind,
};

}  // namespace tactus
