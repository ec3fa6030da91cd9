#pragma once

#include <functional>
#include <map>

#include <tactus/prediction.hpp>

#include "input/input_forecast.hpp"
#include "messages/seating.hpp"
#include "render/pose.hpp"
#include "snapshot/effect_log.hpp"
#include "snapshot/guess_log.hpp"
#include "snapshot/replica.hpp"
#include "tempo.hpp"

namespace tactus {

// Runs a game's `predict` on the player's inputs, from one of the server's scenes up to a moment between two ticks.
// NOLINTNEXTLINE(*-virtual-class-destructor): it is final
class Replay final : private Prediction {
 public:
  using Predict = std::function<void(Prediction&)>;

  // In ticks.
  struct Span {
    std::int64_t from = 0;
    double before = 0;  // the last frame's moment
    double now = 0;
  };

  // What a replay did to one entity.
  struct Change {
    const Entity* entity = nullptr;  // as the last step left it, or null if it was despawned
    std::optional<std::int64_t> spawned_at;
    std::optional<std::int64_t> counted_at;  // the first step that changed one of its integers
    bool is_partial = false;                 // some of the steps since its spawn did not edit it
    // Its poses at the two moments.
    Pose before{};
    Pose now{};

   private:
    friend class Replay;
    Pose stepped_{};
    std::uint64_t first_counts_ = 0;
    Continuity continuity_;
    bool is_edited_ = false;  // in the step that is running, as the next is
    bool is_despawned_ = false;
  };
  using Changes = std::map<Identity, Change>;

  // The function and the seating must outlive it.
  Replay(const Predict& predict, const Seating& seating);

  // Lets the game's exceptions through. The changes, the scene and the effects last until the next run.
  const Changes& run(const Replica& replica, const Span& span, const InputForecast& inputs, const Tempo& tempo,
                     TimePoint present);
  [[nodiscard]] const Scene& scene() const noexcept override { return interpolator_.scene(); }
  [[nodiscard]] std::span<const Effect> effects() const noexcept { return new_effects_; }

  void fill(ClientStats& stats) const noexcept { guesses_.fill(stats); }

 private:
  [[nodiscard]] const PlayerInput& input() const noexcept override { return input_; }
  [[nodiscard]] std::int64_t number() const noexcept override { return tick_; }
  [[nodiscard]] double seconds() const noexcept override { return 1 / seating_->tick_rate.hertz() * tempo_.factor(); }
  RecordWriter edit(const Entity& entity) override;
  RecordWriter teleport(const Entity& entity) override;
  RecordWriter on_spawn(std::size_t kind, EntityId id, const EntityTraits& traits) override;
  void on_despawn(const Entity& entity) override;
  void on_play(std::string_view name, std::int64_t number, std::string_view data) override;

  Change& change_of(const Entity& entity);
  Change& begin_change(const Entity& entity);
  void follow_moves();
  void spawn_and_despawn();

  const Predict* predict_;
  const Seating* seating_;
  SceneInterpolator interpolator_;
  Scene spawned_;  // by the step that is running, whose own scene must not move under its feet
  Changes changes_;
  std::vector<Changes::node_type> spare_changes_;
  GuessLog guesses_;
  EffectLog effects_;
  std::span<const Effect> new_effects_;
  Span span_;
  PlayerInput input_;
  Tempo tempo_;
  std::int64_t tick_ = 0;
};

}  // namespace tactus
