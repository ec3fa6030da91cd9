#pragma once

#include <memory>

#include "transport/rate_limit.hpp"

namespace tactus {

// Keeps one direction of a connection from filling its link's queue. It gathers samples into rounds, from which its
// RateLimit decides. That is kept apart, so a connection without a limit touches it only a few times a second.
class CongestionController {
 public:
  // Of one acknowledged packet.
  struct Sample {
    TimePoint sent;
    Duration one_way{};  // any constant may have been added, such as the difference of two clocks
    Duration round_trip{};
    SendLog::Delivery delivery;
  };

  void on_sample(const Sample& sample) noexcept;
  void on_sent(std::size_t datagram_bytes, TimePoint now) noexcept {
    sent_at_ = now;
    if (has_limit_) limit_->on_sent(datagram_bytes, now);
  }

  // Adds the credit earned so far, and says whether the next packet, which would have this size, should go now. On a
  // narrow link, fewer and fuller packets carry more. The rate is that at which the sender usually sends.
  [[nodiscard]] bool may_send(std::size_t wanted_bytes, double packets_per_second, TimePoint now) noexcept {
    return !has_limit_ || limit_->may_send(wanted_bytes, packets_per_second, now);
  }
  // What the next datagram may take. It is below 0 after one that took too much, and huge while there is no limit.
  [[nodiscard]] std::int64_t credit_bytes() const noexcept { return has_limit_ ? limit_->credit_bytes() : INT32_MAX; }

  [[nodiscard]] bool has_limit() const noexcept { return has_limit_; }
  // Whether that limit has lately held the sender back.
  [[nodiscard]] bool is_congested() const noexcept { return has_limit_ && limit_->is_congested(); }

 private:
  static constexpr double least_round_seconds = 0.2;

  std::optional<RateLimit::Round> round_;
  double round_seconds_ = least_round_seconds;
  double latest_one_way_ = NAN;
  double jitter_ = 0;
  TimePoint sent_at_;
  bool has_limit_ = false;
  std::unique_ptr<RateLimit> limit_ = std::make_unique<RateLimit>();
};

}  // namespace tactus
