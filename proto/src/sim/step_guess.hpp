#pragma once

#include <tactus/prediction.hpp>

#include "history/scene_interpolator.hpp"
#include "scene/scene_builder.hpp"

namespace tactus {

// Runs a game's `predict` for one tick, as a client did, to learn where that left the entities that it edited.
// NOLINTNEXTLINE(*-virtual-class-destructor): it is final
class StepGuess final : private Prediction {
 public:
  using Predict = std::function<void(Prediction&)>;

  // The schema must outlive it.
  StepGuess(const Schema& schema, Predict predict) : predict_{std::move(predict)}, scene_{schema}, spawned_{schema} {}

  // Fill it with the scene to step from.
  [[nodiscard]] SceneInterpolator& start() noexcept { return scene_; }

  // Null if the game threw. It is a client's word that has this run, so that closes no room.
  [[nodiscard]] const Scene* run(std::int64_t number, const PlayerInput& input, double seconds) noexcept try {
    number_ = number;
    input_ = &input;
    seconds_ = seconds;
    SceneBuilder::clear(spawned_);
    predict_(*this);
    return &scene();
  } catch (...) {
    return nullptr;
  }

 private:
  [[nodiscard]] const Scene& scene() const noexcept override { return scene_.scene(); }
  [[nodiscard]] const PlayerInput& input() const noexcept override { return *input_; }
  [[nodiscard]] std::int64_t number() const noexcept override { return number_; }
  [[nodiscard]] double seconds() const noexcept override { return seconds_; }

  RecordWriter edit(const Entity& entity) override {
    if (scene().entity(entity.id) != &entity) throw std::invalid_argument{"the entity is not of this scene"};
    return scene_.edit(entity);
  }
  RecordWriter teleport(const Entity& entity) override {
    const auto out = edit(entity);
    scene_.set_teleports(entity, static_cast<std::uint8_t>(entity.teleports + 1));
    return out;
  }
  RecordWriter on_spawn(std::size_t kind, EntityId id, const EntityTraits& traits) override {
    return spawned_.add(kind, id, traits);
  }
  void on_despawn(const Entity& /*entity*/) override {}
  void on_play(std::string_view /*name*/, std::int64_t /*number*/, std::string_view /*data*/) override {}

  Predict predict_;
  SceneInterpolator scene_;
  Scene spawned_;  // which nothing reads
  std::int64_t number_ = 0;
  const PlayerInput* input_ = nullptr;
  double seconds_ = 0;
};

}  // namespace tactus
