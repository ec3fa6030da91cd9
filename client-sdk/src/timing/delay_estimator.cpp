#include "timing/delay_estimator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace tactus {
namespace {

// The target is the least offset that would have starved a small share of the window, plus the cushion. The share is
// larger where peaks spread widely, as each starved frame saved there costs more delay.
constexpr double window = 40;
constexpr double least_starved_share = 0.001;
constexpr double most_starved_share = 0.002;
constexpr double wide_spread = 0.2;
constexpr double cushion = 0.002;
constexpr double retarget_interval = 0.1;
constexpr std::size_t max_peaks = 8192;
constexpr int max_newton_steps = 16;
constexpr double precision = 1e-4;
constexpr std::size_t peaks_to_tell_a_hiccup = 16;
// A short history has not seen the worst yet. This share of its spread is added at first, and fades over this long.
constexpr double unseen_share = 0.5;
constexpr double unseen_time = 20;
constexpr double max_unseen = 0.075;

// The route has changed when this many transits in a row, over this long, lie this far beyond their usual spread.
constexpr double shift_samples = 6;
constexpr double longer_route_time = 0.25;
constexpr double shorter_route_time = 1;
constexpr double shift_height = 0.02;

// One hiccup is over sooner than the shorter of these, and separate ones are further apart than the longer.
constexpr std::size_t lasting_misfits = 6;
constexpr double shortest_misfit_time = 0.25;
constexpr double longest_misfit_time = 1;

}  // namespace

void DelayEstimator::Average::add(double value, double memory) noexcept {
  samples = std::min(samples + 1, memory);
  mean += (value - mean) / samples;
  deviation += (std::abs(value - mean) - deviation) / samples;
}

DelayEstimator::DelayEstimator(double send_interval) noexcept
    : memory_{std::max(4 / send_interval, 16.0)}, target_{send_interval + cushion} {}

bool DelayEstimator::add_transit(double time, double transit) {
  if (shift_ && (transit > shift_->bound) != shift_->longer) shift_.reset();
  const auto allowance = shift_height + transit_.deviation;
  if (!shift_ && transit_.samples >= shift_samples && std::abs(transit - transit_.mean) > allowance) {
    const bool longer = transit > transit_.mean;
    shift_ = Shift{time, transit_.mean + (longer ? allowance : -allowance), longer};
  }
  transit_.add(transit, memory_);
  if (!shift_) return false;

  shift_->transit.add(transit, memory_);
  const auto needed = shift_->longer ? longer_route_time : shorter_route_time;
  if (shift_->transit.samples < shift_samples || time - shift_->began < needed) return false;

  // The first peak of a shorter route is still measured from the last packet of the old one.
  while (peaks_.size() > 1 && peaks_.front().time <= shift_->began) peaks_.pop_front();
  transit_ = std::exchange(shift_, std::nullopt)->transit;
  stale_ = !peaks_.empty();
  return true;
}

bool DelayEstimator::add_peak(double time, double peak, double in_use) {
  while (!peaks_.empty() && (peaks_.size() == max_peaks || peaks_.front().time < time - window)) peaks_.pop_front();
  peaks_.push_back({time, peak});
  stale_ = stale_ || time >= retarget_at_;

  while (!misfits_.empty() && misfits_.front() < time - longest_misfit_time) misfits_.pop_front();
  if (peak <= in_use || misfits_.size() == max_peaks) return false;
  misfits_.push_back(time);
  return misfits_.size() >= lasting_misfits && time - misfits_.front() >= shortest_misfit_time;
}

double DelayEstimator::target() noexcept {
  if (std::exchange(stale_, false)) retarget();
  return target_;
}

void DelayEstimator::retarget() noexcept {
  retarget_at_ = peaks_.back().time + retarget_interval;
  double mean = 0;
  std::array highest{-HUGE_VAL, -HUGE_VAL};
  for (std::size_t index = 0; index < peaks_.size(); ++index) {
    const auto peak = peaks_[index].offset;
    mean += peak;
    if (peak > highest[1]) highest = {std::max(peak, highest[0]), std::min(peak, highest[0])};
  }
  mean /= static_cast<double>(peaks_.size());
  // One hiccup far beyond all others is not worth a window of delay.
  const auto ceiling = peaks_.size() < peaks_to_tell_a_hiccup
                           ? highest[0]
                           : std::min(highest[0], std::max(2 * highest[1] - mean, highest[1]));

  const auto history = peaks_.back().time - peaks_.front().time;
  const auto width = std::clamp((ceiling - mean) / wide_spread, 0.0, 1.0);
  least_ = least_offset(std::lerp(least_starved_share, most_starved_share, width) * history, ceiling);
  const auto unseen = std::clamp(unseen_share * (least_ - mean), 0.0, max_unseen);
  target_ = least_ + cushion + unseen * std::max(1 - history / unseen_time, 0.0);
}

// With an offset of d, frames starve for the sum of (peak − d) over the peaks above d. Newton's method finds the d for
// a given sum, and from the last answer mostly takes one step.
double DelayEstimator::least_offset(double starved, double ceiling) const noexcept {
  auto offset = std::min(least_, ceiling);
  for (int step = 0; step < max_newton_steps; ++step) {
    double sum = 0;
    int above = 0;
    for (std::size_t index = 0; index < peaks_.size(); ++index) {
      if (peaks_[index].offset < offset) continue;
      sum += std::min(peaks_[index].offset, ceiling);
      ++above;
    }
    const auto next = std::min((sum - starved) / above, ceiling);
    if (std::abs(next - std::exchange(offset, next)) < precision) break;
  }
  return offset;
}

}  // namespace tactus
