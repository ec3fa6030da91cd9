#include "snapshot/pose_smoother.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tactus {
namespace {

// In a shift, the picture runs at most this much faster or slower than the entity.
constexpr double max_speed_change = 0.75;
// At that rate a shift is nearly over in this many times its length. What is left then is an error like any other.
constexpr double shift_lengths = 3;

}  // namespace

void PoseSmoother::shift_in_time(double seconds) noexcept {
  if (shift_seconds_left_ <= 0) top_speed_ = {};
  shift_seconds_left_ = shift_lengths * seconds;
  wait_seconds_left_ = seconds;
}

const Pose& PoseSmoother::follow(const PoseSpace& space, const Motion& motion, const Fade& fade) noexcept {
  const bool jumped = std::exchange(continuity_, motion.continuity) != motion.continuity;
  if (!shown_ || jumped || fade.share_left == 0) return shown_.emplace(motion.now);

  const auto moved = space.difference(motion.now, motion.before);  // backwards, which keeps the sign of a rotation
  auto error = space.difference(PoseSpace::moved(motion.now, moved), *shown_);
  for (std::size_t at = 0, size = space.size(); at < size; ++at) {
    const auto fading = error[at] * (1 - fade.share_left);
    if (moved[at] != 0) last_move_[at] = -moved[at];
    error[at] -= shift_seconds_left_ > 0 ? limit_fading(at, fading, -moved[at], fade.seconds) : fading;
  }
  shift_seconds_left_ -= fade.seconds;
  wait_seconds_left_ -= fade.seconds;
  return shown_.emplace(PoseSpace::moved(motion.now, error));
}

// A picture that is ahead waits for the entity. One that is behind catches up, even if the entity has since stopped.
double PoseSmoother::limit_fading(std::size_t at, double fading, double moved, double seconds) noexcept {
  if (seconds <= 0) return fading;
  top_speed_[at] = std::max(top_speed_[at], std::abs(moved) / seconds);
  const bool waits = fading * last_move_[at] > 0 && (moved != 0 || wait_seconds_left_ > 0);
  if (!waits && top_speed_[at] == 0) return fading;
  const auto limit = max_speed_change * (waits ? std::abs(moved) : top_speed_[at] * seconds);
  return std::clamp(fading, -limit, limit);
}

}  // namespace tactus
