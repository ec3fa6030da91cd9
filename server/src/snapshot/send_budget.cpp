#include "snapshot/send_budget.hpp"

#include <algorithm>
#include <utility>

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr double least_burst_seconds = 0.1;
// Less than any link that can be played on. A small game stays below it, and is never held back.
constexpr double least_rate = 16'000;

constexpr Duration least_review_interval = 250ms;
constexpr double decrease = 0.7;
constexpr double increase = 1.05;

constexpr Duration queue_delay = 60ms;
// A longer route looks like a queue, for between one and two of these.
constexpr Duration least_round_trip_period = 10s;
constexpr std::int64_t loss_sample = 64;
constexpr double heavy_loss = 0.3;

}  // namespace

SendBudget::SendBudget(double bytes_per_second, Rate send_rate) noexcept
    : limit_{bytes_per_second}, rate_{limit_}, burst_seconds_{std::max(least_burst_seconds, 2 / send_rate.hertz())} {}

std::int64_t SendBudget::refill(TimePoint now, const SendLog& sent) noexcept {
  if (!refilled_at_) reviewed_at_ = now;
  // A round trip must pass before the last change can show.
  if (now - reviewed_at_ >= std::max(least_review_interval, sent.round_trip().smoothed().value_or(0s)))
    review(now, sent);
  const auto seconds = refilled_at_ ? to_seconds(now - *refilled_at_) : burst_seconds_;
  refilled_at_ = now;
  credit_ = std::min(credit_ + rate_ * seconds, rate_ * burst_seconds_);
  return static_cast<std::int64_t>(credit_);
}

void SendBudget::spend(std::size_t bytes) noexcept {
  credit_ = std::max(credit_ - static_cast<double>(bytes), -rate_);
  spent_ += static_cast<double>(bytes);
}

void SendBudget::review(TimePoint now, const SendLog& sent) noexcept {
  const auto used = std::exchange(spent_, 0) / to_seconds(now - std::exchange(reviewed_at_, now));
  const bool queued = has_queue(now);
  const bool congested = (has_heavy_loss(sent) || queued) && used > least_rate;
  if (queued && !congested) return;
  rate_ = std::min(congested ? std::max(decrease * std::min(rate_, used), least_rate) : increase * rate_, limit_);
}

// Jitter lengthens some round trips. A queue lengthens even the shortest.
bool SendBudget::has_queue(TimePoint now) noexcept {
  const auto shortest = std::exchange(interval_round_trip_, Duration::max());
  if (now >= period_ends_) {
    least_round_trips_ = {Duration::max(), least_round_trips_[0]};
    period_ends_ = now + least_round_trip_period;
  }
  least_round_trips_[0] = std::min(least_round_trips_[0], shortest);
  return shortest != Duration::max() && shortest - std::ranges::min(least_round_trips_) > queue_delay;
}

bool SendBudget::has_heavy_loss(const SendLog& sent) noexcept {
  const auto delivery = sent.delivery();
  const auto covered = delivery.covered - counted_.covered;
  if (covered < loss_sample) return false;
  const auto lost = covered - (delivery.acked - std::exchange(counted_, delivery).acked);
  return static_cast<double>(lost) > heavy_loss * static_cast<double>(covered);
}

}  // namespace tactus
