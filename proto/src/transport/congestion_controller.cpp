#include "transport/congestion_controller.hpp"

#include <algorithm>
#include <utility>

namespace tactus {
namespace {

// The peer's clock seems to go back when it has been suspended. By this much, the round begins anew.
constexpr double clock_step_seconds = 0.5;

}  // namespace

void CongestionController::on_sample(const Sample& sample) noexcept {
  const auto one_way = to_seconds(sample.one_way);
  const auto time = to_seconds(sample.sent.time_since_epoch()) + one_way;
  const auto change = std::abs(one_way - std::exchange(latest_one_way_, one_way));
  if (!std::isnan(change)) jitter_ += (change - jitter_) / 16;

  if (!round_ || time < round_->began - clock_step_seconds) round_ = RateLimit::Round{time, sample.sent};
  if (one_way <= round_->one_way) round_->quickest_sent = sample.sent;
  round_->one_way = std::min(round_->one_way, one_way);
  round_->round_trip = std::min(round_->round_trip, to_seconds(sample.round_trip));
  if (time - round_->began < round_seconds_) return;

  limit_->end_round(*std::exchange(round_, std::nullopt), {time, sample.delivery, jitter_, sent_at_});
  round_seconds_ = std::max(least_round_seconds, limit_->base_round_trip());
  has_limit_ = limit_->has_limit();
}

}  // namespace tactus
