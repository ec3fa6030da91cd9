#include "transfer/delivery_pacer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tactus {
namespace {

// The rate still grows with up to 28% of random loss, and a full link queues for 40% of its least delay.
constexpr double window_gain = 1.4;
constexpr double least_window = 4;
constexpr double most_window = 4096;
// Acknowledgements come once a tick, so a shorter round would measure little but their phase.
constexpr double least_round_slots = 4;
// A slow start that raises the rate by less in a round has filled the link.
constexpr double least_growth = 1.25;
// With no delivery for this long, nothing that was known of the link may hold.
constexpr double outage_seconds = 1;

}  // namespace

void DeliveryPacer::on_delivered(std::size_t packets, Duration delays) noexcept {
  delivered_ += static_cast<double>(packets);
  delays_ += to_seconds(delays);
  if (in_slow_start_) window_ = std::min(window_ + static_cast<double>(packets), most_window);
}

std::size_t DeliveryPacer::allowance(TimePoint now, std::size_t in_flight) noexcept {
  const auto seconds = to_seconds(now - round_start_.value_or(now));
  const bool has_sample =
      delivered_ > 0 && seconds >= std::max(delays_ / delivered_, least_round_slots * slot_seconds_);
  const bool is_out = delivered_ == 0 && seconds > outage_seconds + 2 * delay_;
  if (has_sample) end_round(seconds);
  if (is_out) start_again();
  if (has_sample || is_out || !round_start_) round_start_ = now;

  // The window is spread over the steps of a round trip, or it would reach the link as one burst.
  const auto share = least_delay_ ? std::min(slot_seconds_ / *least_delay_, 1.0) : 1;
  const auto free = std::max(window_ - static_cast<double>(in_flight), 0.0);
  return static_cast<std::size_t>(std::ceil(std::min(free, window_ * share)));
}

void DeliveryPacer::end_round(double seconds) noexcept {
  delay_ = std::max(std::exchange(delays_, 0) / delivered_, slot_seconds_);
  least_delay_ = std::min(least_delay_.value_or(delay_), delay_);
  const auto rate_before = std::exchange(rate_, std::exchange(delivered_, 0) / seconds);

  in_slow_start_ = in_slow_start_ && delay_ < window_gain * *least_delay_ && rate_ > least_growth * rate_before;
  if (in_slow_start_) return;
  window_ = std::clamp(window_gain * std::max(rate_, rate_before) * *least_delay_, least_window, most_window);
  // So few packets make little queue. If the delay is still long, it is the route that has changed.
  if (window_ == least_window) least_delay_ = delay_;
}

void DeliveryPacer::start_again() noexcept {
  window_ = least_window;
  in_slow_start_ = true;
  rate_ = 0;
  least_delay_.reset();
}

}  // namespace tactus
