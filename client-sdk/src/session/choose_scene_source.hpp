#pragma once

#include "lockstep/verified_scenes.hpp"
#include "rollback/rollback_scenes.hpp"
#include "snapshot/snapshot_scenes.hpp"

namespace tactus {

// The one place where a match's mode decides anything. Null if the client would have to simulate a game that it does
// not have. All that it is given must outlive the source.
[[nodiscard]] inline std::unique_ptr<SceneSource> choose_scene_source(const Seating& seating,
                                                                      const ClientOptions& options, Features features,
                                                                      EventQueue& events, const WorkClock& clock) {
  if (mode_of(seating) == Mode::snapshot) return make_snapshot_scenes(seating, options, features, events);
  const auto* game = find_simulator(options.games, seating);
  if (game == nullptr) return nullptr;
  const LockstepSetup setup{*game, seating, options, events, clock};
  const bool times_own_input = options.max_rollback + options.input_delay > Duration{} && seating.player != spectators;
  if (times_own_input) return std::make_unique<RollbackScenes>(setup);
  return std::make_unique<VerifiedScenes>(setup);
}

}  // namespace tactus
