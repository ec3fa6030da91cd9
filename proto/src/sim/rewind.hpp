#pragma once

#include <tactus/game.hpp>

#include "features/features.hpp"
#include "history/scene_history.hpp"
#include "past.hpp"
#include "sim/step_guess.hpp"

namespace tactus {

// What lag compensation looks back on: the scene of every step within the schema's max_rewind. Steps can depend on it,
// so it is part of the saved state.
class Rewind final : public Past {
 public:
  Rewind(const GameType& game, Rate rate, Features features);

  // After each step, the simulation publishes into the draft and has it kept.
  [[nodiscard]] Scene& draft() noexcept { return draft_; }
  void keep_draft(std::int64_t tick) { history_.add(tick, draft_, tick - depth_ticks_); }

  const Scene& seen_by(const PlayerInput& input, const DrawnTicks* drawn, std::int64_t tick,
                       const Tempo& tempo) override;

  // Whether scenes are saved as their changes. Then they are no part of the digest, which is made after every step.
  [[nodiscard]] bool is_compact() const noexcept { return changes_ != nullptr; }
  void save(Writer& out) const { history_.save(out, changes_.get()); }
  void load(Reader& in) { history_.load(in, changes_.get(), static_cast<std::size_t>(depth_ticks_) + 2); }

 private:
  [[nodiscard]] bool interpolate_between(std::int64_t from, std::int64_t to, double tick, PlayerId viewer);
  void move_predicted(const PlayerInput& input, const DrawnTicks& drawn, double tick, double seen, const Tempo& tempo);
  [[nodiscard]] bool add_guess(const PlayerInput& input, const Tempo& tempo);

  Schema schema_;
  double hertz_;
  SnapshotFormat format_;
  std::int64_t depth_ticks_;
  SceneHistory history_;
  std::unique_ptr<SceneChangeCoder> changes_;
  Scene draft_{schema_};
  SceneInterpolator interpolator_{schema_};
  std::unique_ptr<StepGuess> guess_;  // null unless the game has a `predict`
};

}  // namespace tactus
