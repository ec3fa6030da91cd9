#pragma once

#include <cstdint>

#include <tactus/input.hpp>
#include <tactus/scene.hpp>

namespace tactus {

// One tick of a client's guess at what the server will make of its player's input. Each tick is guessed many times,
// from newer and newer scenes, so a game's `predict` keeps no state and has no other effect.
class Prediction {
 public:
  // The server's newest scene, with the edits of the ticks since.
  [[nodiscard]] virtual const Scene& scene() const noexcept = 0;
  [[nodiscard]] virtual const PlayerInput& input() const noexcept = 0;
  // As for a Tick, so the seconds follow the game's speed and pauses.
  [[nodiscard]] virtual std::int64_t number() const noexcept = 0;
  [[nodiscard]] virtual double seconds() const noexcept = 0;

  // The entities that are edited are the ones that frames show ahead of the rest.
  // Throws std::invalid_argument for one that is not of this scene.
  virtual RecordWriter edit(const Entity& entity) = 0;
  // The same for a move that is a jump, where the step raises the entity's `teleports`.
  virtual RecordWriter teleport(const Entity& entity) = 0;

 protected:
  ~Prediction() = default;
};

}  // namespace tactus
