#pragma once

#include <optional>

#include "util/ring.hpp"

namespace tactus {

// Learns from arrivals how far behind the server's sending a client must play, so that it seldom runs out of state.
// All times are seconds. Offsets include the clocks' difference, so only their changes mean anything.
class DelayEstimator {
 public:
  explicit DelayEstimator(double send_interval) noexcept;

  // For every packet: its arrival less its sending. Returns whether the route has changed, and all is learnt anew.
  [[nodiscard]] bool add_transit(double time, double transit);
  // For every packet that brings a newer tick: the offset at which a frame would just have starved before it came.
  // Returns whether the offset in use is starving frames again and again.
  [[nodiscard]] bool add_peak(double time, double peak, double in_use);

  [[nodiscard]] double target() noexcept;
  [[nodiscard]] double mean_transit() const noexcept { return transit_.mean; }

 private:
  struct Peak {
    double time = 0;
    double offset = 0;
  };

  struct Average {
    void add(double value, double memory) noexcept;

    double mean = 0;
    double deviation = 0;
    double samples = 0;
  };

  // Transits in a row that all lie beyond one bound.
  struct Shift {
    double began = 0;
    double bound = 0;
    bool longer = false;
    Average transit;
  };

  void retarget() noexcept;
  [[nodiscard]] double least_offset(double starved, double ceiling) const noexcept;

  double memory_;  // of the mean transit, in packets
  Average transit_;
  std::optional<Shift> shift_;

  Ring<Peak> peaks_;

  Ring<double> misfits_;  // when the latest peaks above the offset in use came
  double target_;
  double least_ = 0;  // the target without its margins
  double retarget_at_ = 0;
  bool stale_ = false;
};

}  // namespace tactus
