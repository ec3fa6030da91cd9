#pragma once

#include <optional>
#include <vector>

#include "util/ring.hpp"

namespace tactus {

// Chooses how early input is sent, from how early each recent packet would have had to be. It weighs the delay of all
// input against the share that comes late, so it covers jitter and does not chase an outage. All times are seconds.
class LeadEstimator {
 public:
  void add(double time, double needed);
  // Only after the first.
  [[nodiscard]] double lead() const noexcept { return lead_; }

 private:
  // The latest samples, if all lie far below the lead.
  struct Lull {
    double began = 0;
    double least = 0;
    double most = 0;
    std::size_t samples = 0;
  };

  void follow_lull(double time, double needed);
  void forget_oldest();

  Ring<double> samples_;
  std::vector<double> highest_first_;
  std::optional<Lull> lull_;
  double lead_ = 0;
};

}  // namespace tactus
