#pragma once

#include <map>

#include <tactus/frame.hpp>

#include "render/scene_source.hpp"
#include "snapshot/pose_smoother.hpp"
#include "snapshot/replay.hpp"

namespace tactus {

// Client-side prediction and reconciliation. It shows the entities that a game predicts at the tick which the player's
// input is about to reach. Every frame replays the inputs since the newest snapshot.
class Predictor {
 public:
  using Predict = Replay::Predict;

  // The function and the seating must outlive it.
  Predictor(const Predict& predict, const Seating& seating, Duration ease);

  // Changes the frame that the view has just made, and returns its effects. Lets the game's exceptions through.
  std::span<const Effect> apply(const Replica& replica, const Frame& frame, SceneInterpolator& shown,
                                const FrameMoment& moment, const Tempo& tempo);

  // Says which entities that frame showed at another moment than the rest.
  void add_to(Picture& picture) const noexcept;
  void fill(ClientStats& stats) const noexcept { replay_.fill(stats); }

 private:
  // An entity that is predicted, or that was and is still easing back among the rest.
  struct Tracked {
    PoseSmoother smoother;
    // It was spawned or despawned by a prediction, so it exists when a replay has it, whatever the render time.
    bool lives_ahead = false;
    std::optional<std::int64_t> gone_by;  // the first of the server's scenes since which it has been in no replay

    // Of the last frame.
    bool was_ahead = false;
    std::optional<std::int64_t> news_due;  // the tick of its spawn, or of a change to one of its integers
    std::optional<Pose> rendered;          // its pose at the render time
  };

  // Of the frame that is being changed.
  struct Stage {
    SceneInterpolator& shown;
    double render_tick = 0;
    double predicted_tick = 0;
    double elapsed_ticks = 0;
    double lead_seconds = 0;  // of the predicted time, over the render time
    PoseSmoother::Fade fade;
  };

  struct Ahead {
    ShownAhead shown;
    double distance = 0;  // squared, from its pose at the render time
  };

  [[nodiscard]] double follow_input(const Frame& frame, const FrameMoment& moment, double elapsed_ticks) noexcept;
  [[nodiscard]] std::int64_t tick_to_replay_from(const Replica& replica, std::int64_t newest) const noexcept;
  [[nodiscard]] std::int64_t all_known_through(const Replica& replica, std::int64_t tick) const noexcept;
  // Each is false once the entity needs no more tracking. The change is null if the replay left it alone.
  bool show(const Identity& identity, Tracked& tracked, const Replay::Change* change, const Stage& stage);
  bool hide(Tracked& tracked, const Entity* rendered, bool is_in_replay, const Stage& stage) const;
  void show_ahead(Tracked& tracked, const Entity& replayed, const Entity* rendered, const Replay::Change* change,
                  const Stage& stage);
  bool ease_back(Tracked& tracked, const Entity& rendered, const Stage& stage);
  void note_ahead(const Entity& entity, double tick, const PoseSmoother::Motion& motion, const Pose& pose,
                  const Pose& rendered, const Stage& stage);

  const Seating* seating_;
  double ease_seconds_;
  Replay replay_;
  std::map<Identity, Tracked> tracked_;
  std::vector<Ahead> ahead_;
  std::optional<EntityId> own_entity_;
  std::optional<TimePoint> last_present_;
  double moment_ = 0;  // the tick that the last frame was for
  std::int64_t replayed_from_ = 0;
  std::int64_t newest_ = -1;
  double furthest_ = 0;  // that may be predicted until there is a newer snapshot
};

}  // namespace tactus
