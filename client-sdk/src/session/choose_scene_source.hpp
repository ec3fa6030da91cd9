#pragma once

#include "lockstep/lockstep_simulation.hpp"
#include "snapshot/snapshot_scenes.hpp"

namespace tactus {

// The one place where a match's mode decides anything. Null if the client would have to simulate a game that it does
// not have. All that it is given must outlive the source.
[[nodiscard]] inline std::unique_ptr<SceneSource> choose_scene_source(const Seating& seating,
                                                                      const ClientOptions& options,
                                                                      EventQueue& events) {
  if (mode_of(seating) == Mode::snapshot) return make_snapshot_scenes(seating, options);
  const auto* game = find_simulator(options.games, seating);
  return game != nullptr ? std::make_unique<LockstepSimulation>(*game, seating, events) : nullptr;
}

}  // namespace tactus
