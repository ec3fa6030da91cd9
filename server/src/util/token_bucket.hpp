#pragma once

#include <algorithm>

#include <tactus/time.hpp>

namespace tactus {

// Allows a steady rate, and a burst of some time's worth.
class TokenBucket {
 public:
  explicit TokenBucket(double per_second, Duration burst = std::chrono::seconds{1}) noexcept
      : cost_{from_seconds(1 / per_second)}, burst_{burst} {}

  [[nodiscard]] bool has_token(TimePoint now) const noexcept { return full_at_ <= now + burst_; }
  void take(TimePoint now) noexcept { full_at_ = std::max(full_at_, now) + cost_; }

 private:
  Duration cost_;
  Duration burst_;
  TimePoint full_at_ = TimePoint::min();
};

}  // namespace tactus
