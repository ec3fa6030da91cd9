#pragma once

#include <algorithm>
#include <optional>

#include <tactus/time.hpp>

namespace tactus {

// How many bytes of snapshots the operator allows one player, whatever their link and their acknowledgements.
class SendBudget {
 public:
  SendBudget(double bytes_per_second, Rate send_rate) noexcept
      : rate_{bytes_per_second}, burst_seconds_{std::max(least_burst_seconds, 2 / send_rate.hertz())} {}

  // Before each snapshot. Returns what it may take, which is below 0 after one that took too much.
  [[nodiscard]] std::int64_t refill(TimePoint now) noexcept {
    const auto seconds = refilled_at_ ? to_seconds(now - *refilled_at_) : burst_seconds_;
    refilled_at_ = now;
    credit_ = std::min(credit_ + rate_ * seconds, rate_ * burst_seconds_);
    return static_cast<std::int64_t>(credit_);
  }

  void spend(std::size_t bytes) noexcept { credit_ = std::max(credit_ - static_cast<double>(bytes), -rate_); }

 private:
  static constexpr double least_burst_seconds = 0.1;

  double rate_;
  double burst_seconds_;
  double credit_ = 0;
  std::optional<TimePoint> refilled_at_;
};

}  // namespace tactus
