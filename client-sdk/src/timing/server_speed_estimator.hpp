#pragma once

#include <array>
#include <optional>

#include "util/ring.hpp"

namespace tactus {

// When a server sends each moment of game time, on its own clock: a straight line. All times are seconds.
struct Timeline {
  [[nodiscard]] double sending_of(double game_time) const noexcept { return origin + game_time * stretch; }
  [[nodiscard]] double game_time_at(double time) const noexcept { return (time - origin) / stretch; }

  double origin = 0;
  double stretch = 1;  // 1.5 for a server that runs at two thirds of full speed
};

// Tells a server that is overloaded from one that only stalled, and works out how fast it is going.
class ServerSpeedEstimator {
 public:
  struct Sample {
    double game_time = 0;
    double sent = 0;
    bool late = false;
    bool lost_time = false;  // more has been skipped since the sample before
  };

  // For every packet that brings a newer tick.
  void add(const Sample& sample);

  // Set while the server is overloaded.
  [[nodiscard]] const std::optional<Timeline>& timeline() const noexcept { return timeline_; }

 private:
  // When the trouble began, if it has lasted long enough to count.
  [[nodiscard]] std::optional<double> overloaded_since() const noexcept;
  [[nodiscard]] bool has_recovered() const noexcept;
  [[nodiscard]] Timeline fit() const noexcept;

  Ring<Sample> samples_;
  int late_in_a_row_ = 0;
  double late_since_ = 0;
  std::array<double, 3> losses_{-1e9, -1e9, -1e9};  // when the latest were sent, oldest first
  std::optional<Timeline> timeline_;
};

}  // namespace tactus
