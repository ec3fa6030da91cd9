#pragma once

#include <array>

#include "transport/acknowledgements.hpp"

namespace tactus {

// How many bytes of snapshots one player may be sent. It backs off while their link is congested, which shows as a
// queue that lengthens the round trip or as heavy loss, and creeps back when that is over. Light loss is not
// congestion.
class SendBudget {
 public:
  SendBudget(double bytes_per_second, Rate send_rate) noexcept;

  void on_round_trip(Duration sample) noexcept { interval_round_trip_ = std::min(interval_round_trip_, sample); }
  // Before each snapshot. Returns what it may take, which is below 0 after one that took too much.
  [[nodiscard]] std::int64_t refill(TimePoint now, const SendLog& sent) noexcept;
  void spend(std::size_t bytes) noexcept;

  [[nodiscard]] bool is_backed_off() const noexcept { return rate_ < limit_; }

 private:
  void review(TimePoint now, const SendLog& sent) noexcept;
  [[nodiscard]] bool has_queue(TimePoint now) noexcept;
  [[nodiscard]] bool has_heavy_loss(const SendLog& sent) noexcept;

  double limit_;
  double rate_;
  double burst_seconds_;
  double credit_ = 0;
  std::optional<TimePoint> refilled_at_;

  // Since the last review.
  TimePoint reviewed_at_;
  double spent_ = 0;
  Duration interval_round_trip_ = Duration::max();

  // The shortest round trips of this period and of the one before.
  std::array<Duration, 2> least_round_trips_{Duration::max(), Duration::max()};
  TimePoint period_ends_ = TimePoint::min();
  SendLog::Delivery counted_;
};

}  // namespace tactus
