#include "timing/delay_estimator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "timing/starvation_curve.hpp"

namespace tactus {
namespace {

constexpr double window = 40;
constexpr std::size_t max_peaks = 8192;
constexpr double retarget_interval = 0.1;
// Trouble that has not come again for this long is over.
constexpr double calm_time = 5;
// When every state for this long has come too late, they are waiting in a queue, and all that came before is void.
constexpr double queue_time = 1;
// A shorter history counts as this long, so that one early hiccup does not seem to come all the time.
constexpr double least_history = 4;

// Where the tail is short, a little more delay than the cheapest starves much less. So what peaks within this reach of
// the cheapest offset may starve only as much as is worth this delay: 0.1% of the time, at the default price.
constexpr double short_tail = 0.025;
constexpr double tail_allowance = 0.0033;
constexpr double cushion = 0.0015;
// A short history has not seen the worst yet. This share of its spread is added at first, and fades over this long.
constexpr double unseen_share = 0.5;
constexpr double unseen_time = 20;
constexpr double max_unseen = 0.02;

// The route has changed when this many transits in a row, over this long, lie this far beyond their usual spread.
constexpr double shift_samples = 6;
constexpr double longer_route_time = 0.25;
constexpr double shorter_route_time = 1;
constexpr double shift_height = 0.02;
constexpr double max_route_deviation = 0.03;

}  // namespace

void DelayEstimator::Average::add(double value, double memory) noexcept {
  samples = std::min(samples + 1, memory);
  mean += (value - mean) / samples;
  deviation += (std::abs(value - mean) - deviation) / samples;
}

DelayEstimator::DelayEstimator(double send_interval, double starvation_price) noexcept
    : send_interval_{send_interval},
      price_{starvation_price},
      memory_{std::max(4 / send_interval, 16.0)},
      target_{send_interval + cushion} {}

void DelayEstimator::add_transit(double time, double transit) {
  if (shift_ && (transit > shift_->bound) != shift_->longer) shift_.reset();
  const auto allowance = shift_height + transit_.deviation;
  if (!shift_ && transit_.samples >= shift_samples && std::abs(transit - transit_.mean) > allowance) {
    const bool longer = transit > transit_.mean;
    shift_ = Shift{time, transit_.mean + (longer ? allowance : -allowance), longer};
  }
  transit_.add(transit, memory_);
  if (!shift_) return;

  shift_->transit.add(transit, memory_);
  // A queue that grows, drains or moves in fits is no route.
  if (shift_->longer && shift_->transit.deviation > max_route_deviation) {
    shift_.reset();
    return;
  }
  const auto needed = shift_->longer ? longer_route_time : shorter_route_time;
  if (shift_->transit.samples < shift_samples || time - shift_->began < needed) return;

  // The first peak of a shorter route is still measured from the last packet of the old one.
  while (peaks_.size() > 1 && peaks_.front().time <= shift_->began) peaks_.pop_front();
  transit_ = std::exchange(shift_, std::nullopt)->transit;
  stale_ = !peaks_.empty();
}

void DelayEstimator::add_peak(const Peak& peak) {
  while (!peaks_.empty() && (peaks_.size() == max_peaks || peaks_.front().time < peak.time - window))
    peaks_.pop_front();
  peaks_.push_back(peak);
  late_since_ = peak.offset - peak.silence > target_ ? std::optional{late_since_.value_or(peak.time)} : std::nullopt;
  if (late_since_ && peak.time - *late_since_ > queue_time) {
    while (peaks_.front().time < *late_since_) peaks_.pop_front();
    late_since_.reset();
  }
  stale_ = stale_ || peak.time >= retarget_at_;
}

void DelayEstimator::forget_peaks_between(double from, double to) noexcept {
  std::size_t kept = 0;
  for (std::size_t index = 0; index < peaks_.size(); ++index) {
    if (peaks_[index].time < from || peaks_[index].time > to) peaks_[kept++] = peaks_[index];
  }
  while (peaks_.size() > kept) peaks_.pop_back();
  stale_ = !peaks_.empty();
}

double DelayEstimator::target() noexcept {
  if (std::exchange(stale_, false)) retarget();
  return target_;
}

void DelayEstimator::retarget() noexcept {
  const auto now = peaks_.back().time;
  const auto history = now - peaks_.front().time;
  retarget_at_ = now + retarget_interval;

  double least = HUGE_VAL;
  double highest_of_late = -HUGE_VAL;
  for (auto index = peaks_.size(); index-- > 0 && peaks_[index].time > now - calm_time;) {
    least = std::min(least, peaks_[index].offset);
    highest_of_late = std::max(highest_of_late, peaks_[index].offset);
  }
  StarvationCurve all{least};
  for (std::size_t index = 0; index < peaks_.size(); ++index)
    all.add(peaks_[index].offset - peaks_[index].silence, peaks_[index].offset);
  const auto cheapest = std::min(all.cheapest(price_ / std::max(history, least_history)), highest_of_late);

  // At a low send rate, one more lost packet is further off than that. It is covered too if hardly anything lies
  // beyond.
  const auto allowed = tail_allowance / price_ * history;
  const auto one_more_loss = std::max(short_tail, 1.25 * send_interval_);
  const auto reach = all.least_within(allowed) <= cheapest + one_more_loss ? one_more_loss : short_tail;

  StarvationCurve near{least};
  double sum = 0;
  double count = 0;
  for (std::size_t index = 0; index < peaks_.size(); ++index) {
    const auto& peak = peaks_[index];
    if (peak.offset > cheapest + reach) continue;
    near.add(peak.offset - peak.silence, peak.offset);
    sum += peak.offset;
    ++count;
  }
  const auto offset = std::max(cheapest, near.least_within(allowed));
  const auto unseen = std::clamp(unseen_share * (offset - sum / count), 0.0, max_unseen);
  target_ = offset + cushion + unseen * std::max(1 - history / unseen_time, 0.0);
}

}  // namespace tactus
