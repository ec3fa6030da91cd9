#pragma once

#include <functional>
#include <map>
#include <tuple>

#include <tactus/frame.hpp>
#include <tactus/prediction.hpp>

#include "messages/seating.hpp"
#include "render/pose.hpp"
#include "render/scene_source.hpp"
#include "snapshot/replica.hpp"

namespace tactus {

// Client-side prediction and reconciliation. It shows the entities that a game predicts at the tick which the player's
// input is about to reach. Every frame replays the inputs since the newest snapshot. However that differs from the last
// frame's replay, the entity carries on from where it was shown, and the difference fades.
// NOLINTNEXTLINE(*-virtual-class-destructor): it is final
class Predictor final : private Prediction {
 public:
  using Predict = std::function<void(Prediction&)>;

  // The function and the seating must outlive it.
  Predictor(const Predict& predict, const Seating& seating, Duration ease);

  // Changes the frame that the view has just made. Lets the game's exceptions through.
  void apply(const Replica& replica, const Frame& frame, SceneInterpolator& shown, const FrameMoment& moment,
             const Tempo& tempo);

 private:
  // An entity that is predicted, or that was and is still easing back among the rest.
  struct Tracked {
    // Of this frame's replay: the entity there, and its pose after the latest step, at the last frame's moment and now.
    const Entity* edited = nullptr;
    bool teleported = false;  // in the latest step
    Pose stepped{};
    Pose before{};
    Pose now{};

    // Of the last frame: what it predicted, what it added to that, and the teleports that it showed.
    std::optional<Pose> guessed;
    Pose error{};
    std::optional<std::uint8_t> teleports;
  };
  // An index, a generation and a kind.
  using Key = std::tuple<std::uint32_t, std::uint32_t, std::size_t>;

  [[nodiscard]] const Scene& scene() const noexcept override { return interpolator_.scene(); }
  [[nodiscard]] const PlayerInput& input() const noexcept override { return input_; }
  [[nodiscard]] std::int64_t number() const noexcept override { return tick_; }
  [[nodiscard]] double seconds() const noexcept override { return 1 / seating_->tick_rate.hertz() * tempo_.factor(); }
  RecordWriter edit(const Entity& entity) override;
  RecordWriter teleport(const Entity& entity) override;

  [[nodiscard]] double follow_input(const Frame& frame, const FrameMoment& moment, double elapsed_ticks) noexcept;
  void replay(std::int64_t from, double before, double now, const InputForecast& inputs);
  // Leaves this share of the error. False once there is nothing left to ease.
  bool show(Tracked& tracked, const Entity& entity, SceneInterpolator& shown, double error_left) const;
  Tracked& track(const Entity& entity);
  [[nodiscard]] PoseSpace space_of_kind(std::size_t kind) const noexcept {
    return PoseSpace{seating_->schema.kinds[kind].fields};
  }

  const Predict* predict_;
  const Seating* seating_;
  double ease_seconds_;
  SceneInterpolator interpolator_;  // of the replay
  PlayerInput input_;
  Tempo tempo_;
  std::int64_t tick_ = 0;
  std::map<Key, Tracked> tracked_;
  std::optional<TimePoint> last_present_;
  double moment_ = 0;  // the tick that the last frame was for
  std::int64_t newest_ = -1;
  double furthest_ = 0;  // that may be predicted until there is a newer snapshot
};

}  // namespace tactus
