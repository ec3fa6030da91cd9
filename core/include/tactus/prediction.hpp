#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>

#include <tactus/input.hpp>
#include <tactus/message.hpp>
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

  // Both take effect as this call of `predict` ends. The entity then exists in frames for as long as it does in
  // predictions. Give a spawn the id that `step` will, so that the server's entity takes its place.
  RecordWriter spawn(std::size_t kind, EntityId id, const EntityTraits& traits = {}) {
    return on_spawn(kind, id, traits);
  }
  template <detail::Named T>
  void spawn(EntityId id, const T& entity, const EntityTraits& traits = {}) {
    on_spawn(scene().kind_of<T>(), id, traits).set(entity);
  }
  void despawn(const Entity& entity) { on_despawn(entity); }

  // Puts an effect in one frame, however often its tick is guessed. Its name and number are what make it the same
  // effect, so number it by something that counts up in the scene, such as the shots that were fired.
  void play(std::string_view name, std::int64_t number, std::string_view data = {}) { on_play(name, number, data); }
  template <detail::Named T>
  void play(std::int64_t number, const T& effect) {
    on_play(T::name, number, detail::EncodedMessage{effect}.bytes());
  }

 protected:
  ~Prediction() = default;

 private:
  // A stand-in that a game's tests derive need not have these.
  virtual RecordWriter on_spawn(std::size_t /*kind*/, EntityId /*id*/, const EntityTraits& /*traits*/) { refuse(); }
  virtual void on_despawn(const Entity& /*entity*/) { refuse(); }
  virtual void on_play(std::string_view /*name*/, std::int64_t /*number*/, std::string_view /*data*/) { refuse(); }
  [[noreturn]] static void refuse() { throw std::logic_error{"this Prediction cannot spawn, despawn or play"}; }
};

}  // namespace tactus
