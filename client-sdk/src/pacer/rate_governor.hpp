#pragma once

#include <algorithm>
#include <bitset>

namespace tactus {

// Decides when frames that keep missing should come at half rate, and when to try the full rate again. Each try that
// fails doubles the wait for the next, so a load that the game's own timing does not show cannot make it flap.
// All times are seconds.
class RateGovernor {
 public:
  // For each frame as it begins: whether any was dropped before it, and how much of a full-rate frame's time the last
  // one took.
  void add(double time, bool dropped, double load) noexcept {
    if (halved_) {
      if (dropped || load > max_load) calm_since_ = time;
      if (time - calm_since_ < wait_) return;
      halved_ = false;
      returned_at_ = time;
      return;
    }
    misses_ <<= 1U;
    misses_[0] = dropped;
    if (misses_.count() < max_misses) return;
    wait_ = time - returned_at_ < proving_time ? std::min(2 * wait_, max_wait) : min_wait;
    halved_ = true;
    calm_since_ = time;
    misses_.reset();
  }

  [[nodiscard]] bool halved() const noexcept { return halved_; }

 private:
  static constexpr std::size_t max_misses = 6;
  static constexpr double max_load = 0.8;
  static constexpr double min_wait = 2;
  static constexpr double max_wait = 64;
  static constexpr double proving_time = 10;

  std::bitset<30> misses_;  // of the latest frames
  bool halved_ = false;
  double calm_since_ = 0;
  double returned_at_ = -proving_time;
  double wait_ = min_wait;
};

}  // namespace tactus
