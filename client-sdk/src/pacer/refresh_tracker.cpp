#include "pacer/refresh_tracker.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace tactus {
namespace {

constexpr double min_period = 0.001;
// A longer gap is a pause, after which the grid begins anew.
constexpr double max_gap = 1;
// Fewer than this may be a swap queue filling, or a game's first and slowest frames.
constexpr std::size_t trusted_gaps = 8;
constexpr double max_first_period = 1.0 / 30;
// The display has changed when its gaps are off by this share, and by this many standard errors.
constexpr double rate_tolerance = 0.08;
constexpr double certain = 5;

// The filter's phase follows with this time constant, so 2 ms of noise changes a frame's length by about 0.1%.
constexpr double filter_time = 2;
constexpr double bias_memory = 32;

}  // namespace

std::int64_t RefreshTracker::add(double stamp, double work) noexcept {
  const auto gap = stamp - std::exchange(last_stamp_, stamp).value_or(stamp - 2 * max_gap);
  const bool paused = std::abs(gap) > max_gap;
  const bool overran = work > period_ && gap > work && gap < work + 1.25 * period_;
  const bool telling = !paused && (noisy_ || gap > 0) &&
                       (gap_count_ < (overran ? trusted_gaps : gaps_.size()) || !(overran || is_a_miss(gap)));
  if (telling && relearn(gap)) {
    memory_ = 2;
  } else if (!paused && period_ > 0) {
    return noisy_ ? follow_noisy(stamp, overran) : follow_exact(stamp);
  }
  vsync_ = stamp;
  bias_ = 0;
  return 1;
}

// A display that has slowed down gives nothing but long gaps. While some are short, the long ones are missed vsyncs.
bool RefreshTracker::is_a_miss(double gap) noexcept {
  long_gaps_ = gap - period_ > std::max(period_ / 2, certain * noise_) ? long_gaps_ + 1 : 0;
  return long_gaps_ > 0 && long_gaps_ <= gaps_.size();
}

bool RefreshTracker::relearn(double gap) noexcept {
  gaps_[gap_count_++ % gaps_.size()] = gap;
  const auto count = std::min(gap_count_, gaps_.size());
  auto sorted = gaps_;
  std::sort(sorted.begin(), sorted.begin() + static_cast<std::ptrdiff_t>(count));
  const auto median = sorted[(count - 1) / 2];
  // From the lower half alone, where no missed vsync lies. A sixth of a normal distribution is below one deviation.
  const auto gap_noise = median - sorted[count / 6];
  noise_ += (gap_noise / std::numbers::sqrt2 - noise_) / std::min(static_cast<double>(gap_count_), 128.0);

  const auto error = 1.25 * std::numbers::sqrt2 * noise_ / std::sqrt(static_cast<double>(count));
  if (count > trusted_gaps && std::abs(median - period_) <= rate_tolerance * period_ + certain * error) return false;
  period_ = std::clamp(median, min_period, count < trusted_gaps ? max_first_period : max_gap);
  return true;
}

std::int64_t RefreshTracker::follow_exact(double stamp) noexcept {
  const auto vsyncs = std::round((stamp - vsync_) / period_);
  if (vsyncs <= 0) return 0;
  // A gap that is no whole number of periods comes from a new rate, which is for `relearn` to find.
  const auto error = (stamp - std::exchange(vsync_, stamp)) / vsyncs - period_;
  if (std::abs(error) * vsyncs < rate_tolerance * period_) period_ = std::max(period_ + error / 8, min_period);
  return std::llround(vsyncs);
}

// An alpha-beta filter. Its gains begin as those of a least-squares line, and fall until they reach the time constant.
std::int64_t RefreshTracker::follow_noisy(double stamp, bool overran) noexcept {
  const auto late = stamp - vsync_ - period_;
  const auto vsyncs =
      1 + (late > std::max(period_ / 2, overran ? 0 : certain * noise_) ? std::round(late / period_) : 0);
  const auto error = stamp - vsync_ - vsyncs * period_;

  bias_ += (error - bias_) / bias_memory;
  if (std::abs(bias_) > std::max(1.25 * noise_, 0.0005)) memory_ = std::min(memory_, bias_memory);
  ++memory_;
  const auto least_alpha = std::min(period_ / filter_time, 1.0);
  const auto alpha = std::max(2 * (2 * memory_ - 1) / (memory_ * (memory_ + 1)), least_alpha);
  const auto beta = std::max(6 / (memory_ * (memory_ + 1)), least_alpha * least_alpha / 4);

  // Each stamp counts as a vsync, so until a faster rate has been learnt, the grid would run away from the stamps.
  vsync_ = std::min(vsync_ + vsyncs * period_ + alpha * error, stamp + std::max(period_ / 2, certain * noise_));
  period_ = std::clamp(period_ + beta * error / vsyncs, min_period, max_gap);
  return std::llround(vsyncs);
}

}  // namespace tactus
