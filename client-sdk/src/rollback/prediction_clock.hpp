#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

namespace tactus {

// The render time under rollback. Its aim is the tick that the player's input is about to reach, which moves in steps
// as the client learns its link. It closes on that too slowly to see, unless it is over a tick away.
class PredictionClock {
 public:
  explicit PredictionClock(double hertz) noexcept : hertz_{hertz} {}

  // In ticks. `speed` is the share of its tick rate that the server keeps up.
  [[nodiscard]] double advance(double aim, double elapsed_seconds, double speed) noexcept {
    auto tick = tick_ ? *tick_ + elapsed_seconds * hertz_ * speed : aim;
    const auto error = (aim - tick) / hertz_;
    hurrying_ = std::abs(error) > (hurrying_ ? close_seconds : std::max(far_seconds, 1 / hertz_));
    const auto& [time_constant, max_change] = hurrying_ ? hurried : steady;
    const auto change = std::clamp(error / time_constant, -max_change, max_change);
    tick += change * std::min(elapsed_seconds, time_constant) * hertz_;
    tick_ = std::abs(error) > jump_seconds + 1 / hertz_ ? aim : tick;
    return *tick_;
  }

  void reset() noexcept { tick_.reset(); }

 private:
  struct Slew {
    double time_constant;
    double max_speed_change;
  };
  static constexpr Slew steady{1, 0.0045};
  static constexpr Slew hurried{0.1, 0.1};
  static constexpr double close_seconds = 0.002;
  static constexpr double far_seconds = 0.016;
  static constexpr double jump_seconds = 0.1;

  double hertz_;
  std::optional<double> tick_;
  bool hurrying_ = false;
};

}  // namespace tactus
