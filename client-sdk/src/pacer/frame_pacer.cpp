#include <cmath>
#include <stdexcept>
#include <utility>

#include <tactus/frame_pacer.hpp>

#include "pacer/rate_governor.hpp"
#include "pacer/refresh_tracker.hpp"

namespace tactus {
namespace {

constexpr double pause_time = 1;
// A display may run this far over a cap before frames are spaced wider, and must come this close before they are spaced
// narrower. So a cap of 60 leaves alone a display that wanders around 60 Hz.
constexpr double cap_excess = 1.05;
constexpr double cap_return = 1.02;
constexpr double new_rate_share = 0.1;
// How far into the last of its periods a frame may be swapped.
constexpr double swap_margin = 0.25;
// Far beyond any uptime, and far from overflow.
constexpr Duration max_time = std::chrono::hours{24 * 365 * 100};

}  // namespace

// Inside, times are seconds from the first call.
struct FramePacer::State {
  explicit State(const PacerOptions& given) : options{given}, display{given.stamps == PacerOptions::Stamps::noisy} {}

  [[nodiscard]] double seconds(TimePoint time) noexcept {
    time = std::clamp(time, TimePoint{-max_time}, TimePoint{max_time});
    epoch = epoch.value_or(time);
    return to_seconds(time - *epoch);
  }

  [[nodiscard]] Pace pace(Pace::Action action, double shown, double next_call) noexcept {
    if (action == Pace::Action::draw) shown = present = std::max(shown, present);
    return {action, *epoch + from_seconds(shown), *epoch + from_seconds(swap_after), *epoch + from_seconds(next_call),
            interval};
  }

  // The display shows a frame when it is ready, which is taken to be as long after this call as usual.
  Pace follow_variable(double stamp, double now) noexcept {
    const auto shortest = options.max_fps > 0 ? 1 / options.max_fps : 0;
    if (drawn_at && stamp < *drawn_at + shortest) return pace(Pace::Action::skip, present, *drawn_at + shortest);
    if (now - stamp > to_seconds(options.late_limit)) return pace(Pace::Action::update, present, now);
    if (const auto gap = stamp - std::exchange(drawn_at, stamp).value_or(stamp); gap > 0 && gap < pause_time) {
      mean_gap += (std::min(gap, mean_gap > 0 ? 2 * mean_gap : 1.0 / 60) - mean_gap) / (mean_gap > 0 ? 64 : 1);
    }
    swap_after = stamp;
    return pace(Pace::Action::draw, stamp + mean_gap, stamp + shortest);
  }

  Pace follow_grid(double stamp, double now) noexcept {
    const auto old_period = display.period();
    vsyncs_waited +=
        display.add(stamp, std::exchange(drew, false) ? std::max(ended_at - stamped_at, swap_after - *drawn_at) : 0);
    // Misses on another display say nothing of this one.
    if (std::abs(display.period() - old_period) > new_rate_share * old_period) governor = {};
    const auto vsync = display.vsync();
    const auto period = display.period();
    const auto next = vsync + period;

    if (drawn_at && period > 0 && vsyncs_waited < interval) return pace(Pace::Action::skip, present, next);
    if (now - vsync > to_seconds(options.late_limit)) return pace(Pace::Action::update, next, next);
    // This callback waited behind a frame that overran. A frame begun now would miss its vsync too.
    if (period > 0 && ended_at > std::max(stamp, present)) return pace(Pace::Action::skip, present, next);

    const bool follows = drawn_at && vsync - *drawn_at < pause_time;
    const auto missed = follows ? std::max<std::int64_t>(vsyncs_waited - 1, 0) / interval : 0;
    fit_cap(period);
    if (follows && period > 0 && options.half_rate) {
      governor.add(vsync, missed > 0, (ended_at - stamped_at) / (period * capped_interval));
    }
    interval = capped_interval * (governor.halved() ? 2 : 1);
    dropped += static_cast<std::uint64_t>(missed);
    vsyncs_waited = 0;
    drawn_at = vsync;
    stamped_at = ended_at = stamp;
    swap_after = interval > 1 ? vsync + (interval - 1 + swap_margin) * period : vsync;
    drew = true;

    auto result = pace(Pace::Action::draw, vsync + interval * period, next);
    result.dropped = static_cast<std::uint32_t>(missed);
    return result;
  }

  void fit_cap(double period) noexcept {
    if (options.max_fps == 0 || period == 0) return;
    const auto interval_within = [&](double excess) {
      return std::max(static_cast<int>(std::ceil(1 / (period * options.max_fps * excess))), 1);
    };
    capped_interval = std::clamp(capped_interval, interval_within(cap_excess), interval_within(cap_return));
  }

  PacerOptions options;
  std::optional<TimePoint> epoch;
  RefreshTracker display;
  RateGovernor governor;
  int capped_interval = 1;
  std::uint64_t dropped = 0;
  double mean_gap = 0;

  // Of the latest frame.
  std::optional<double> drawn_at;
  double stamped_at = 0;
  double ended_at = 0;
  double swap_after = 0;
  double present = 0;
  int interval = 1;
  std::int64_t vsyncs_waited = 0;
  bool drew = false;  // in the latest callback
};

FramePacer::FramePacer(const PacerOptions& options) : state_{std::make_unique<State>(options)} {
  if (options.late_limit < Duration{}) throw std::invalid_argument{"late_limit must not be negative"};
  if (options.max_fps != 0 && !(options.max_fps >= 1)) throw std::invalid_argument{"max_fps must be 0, or at least 1"};
}
FramePacer::FramePacer(FramePacer&& other) noexcept = default;
FramePacer& FramePacer::operator=(FramePacer&& other) noexcept = default;
FramePacer::~FramePacer() = default;

Pace FramePacer::begin(TimePoint stamp, TimePoint now) noexcept {
  const auto stamped = state_->seconds(stamp);
  // One stamp from the future must not hold up every frame until then.
  if (state_->drawn_at > stamped + pause_time) {
    state_->drawn_at.reset();
    state_->drew = false;
    state_->ended_at = state_->present = stamped;
  }
  if (state_->options.stamps == PacerOptions::Stamps::variable)
    return state_->follow_variable(stamped, state_->seconds(now));
  return state_->follow_grid(stamped, state_->seconds(now));
}

void FramePacer::end(TimePoint now) noexcept { state_->ended_at = state_->seconds(now); }

Duration FramePacer::refresh_period() const noexcept {
  return from_seconds(std::max(state_->display.period(), state_->mean_gap));
}
bool FramePacer::at_half_rate() const noexcept { return state_->governor.halved(); }
std::uint64_t FramePacer::dropped_frames() const noexcept { return state_->dropped; }

}  // namespace tactus
