#pragma once

#include <optional>

#include "render/pose.hpp"

namespace tactus {

// Keeps one entity's picture continuous when its prediction is corrected, and when it changes between the render time
// and the predicted time. It carries on from where it was shown, and the difference fades.
class PoseSmoother {
 public:
  // Where this frame has the entity, at the last frame's moment and at its own.
  struct Motion {
    Pose before{};
    Pose now{};
    Continuity continuity;
  };
  struct Fade {
    double seconds = 0;     // since the last frame
    double share_left = 0;  // of a difference, after that long
  };

  [[nodiscard]] bool has_begun() const noexcept { return shown_.has_value(); }
  void begin_at(const Pose& shown, const Continuity& continuity) noexcept {
    shown_ = shown;
    continuity_ = continuity;
  }

  // The entity is moving through this much time. While it does, its speed stays near its own and never turns round.
  void shift_in_time(double seconds) noexcept;

  // Returns the pose to show.
  [[nodiscard]] const Pose& follow(const PoseSpace& space, const Motion& motion, const Fade& fade) noexcept;

 private:
  [[nodiscard]] double limit_fading(std::size_t at, double fading, double moved, double seconds) noexcept;

  std::optional<Pose> shown_;
  Continuity continuity_;
  double shift_seconds_left_ = 0;
  double wait_seconds_left_ = 0;  // in which an entity that stands still may yet move on
  Pose top_speed_{};              // in this shift
  Pose last_move_{};              // that was not 0
};

}  // namespace tactus
