#pragma once

#include <optional>

#include "util/ring.hpp"

namespace tactus {

// Learns from arrivals how far behind the server's sending a client must play, weighing delay against starving.
// All times are seconds. Offsets include the clocks' difference, so only their changes mean anything.
class DelayEstimator {
 public:
  // Of a packet that brought a newer tick.
  struct Peak {
    double time = 0;
    double offset = 0;   // at which a frame would just have starved before it came
    double silence = 0;  // since the one before
  };

  // `starvation_price` is the delay that is as bad as starving all the time.
  DelayEstimator(double send_interval, double starvation_price) noexcept;

  // For every packet: its arrival less its sending. If the route has changed, all is learnt anew.
  void add_transit(double time, double transit);
  void add_peak(const Peak& peak);
  void forget_peaks_between(double from, double to) noexcept;

  [[nodiscard]] double target() noexcept;
  [[nodiscard]] double mean_transit() const noexcept { return transit_.mean; }

 private:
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

  double send_interval_;
  double price_;
  std::optional<double> late_since_;
  double memory_;  // of the mean transit, in packets
  Average transit_;
  std::optional<Shift> shift_;

  Ring<Peak> peaks_;
  double target_;
  double retarget_at_ = 0;
  bool stale_ = false;
};

}  // namespace tactus
