#include "playout_clock.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace tactus {
namespace {

// The target is the least offset that would have starved this share of the window, plus the cushion.
constexpr double window = 20;
constexpr double starved_share = 0.001;
constexpr double cushion = 0.002;
constexpr double retarget_interval = 0.1;
constexpr std::size_t max_peaks = 8192;
constexpr std::size_t peaks_considered = 64;
// A longer silence is an outage, which no bearable delay would hide, and not jitter.
constexpr double longest_jitter = 0.4;

// The offset closes on its target with this time constant, changing the speed of play by at most this much.
struct Slew {
  double time_constant;
  double max_speed_change;
};
constexpr Slew settling{0.2, 0.1};
constexpr Slew steady{2, 0.0045};
constexpr double settling_time = 2.5;

// Slewing across a change of route would starve, or lag, for a minute. So a lasting spike is jumped.
constexpr double spike_height = 0.02;
constexpr int spike_peaks = 6;
constexpr double spike_time = 0.25;
constexpr double calm_time = 2;

// A present time further than this from the call is not believed.
constexpr double max_lead = 0.25;

}  // namespace

PlayoutClock::PlayoutClock(Rate tick_rate, Rate send_rate, const Snapshot& first)
    : first_{first},
      hertz_{tick_rate.hertz()},
      send_interval_{1 / send_rate.hertz()},
      newest_tick_{first.tick},
      skipped_slots_{first.skipped},
      skipped_at_tick_{first.tick},
      target_{send_interval_ + cushion} {}

void PlayoutClock::on_snapshot(const Snapshot& snapshot) {
  const auto time = local_time(snapshot.arrival);
  if (snapshot.skipped > skipped_slots_) {
    skipped_slots_ = snapshot.skipped;
    skipped_at_tick_ = snapshot.tick;
    skipped_ = static_cast<double>(skipped_slots_ - first_.skipped) / hertz_;
  }
  const bool telling = !snapshot.late && snapshot.tick >= skipped_at_tick_;
  if (telling) {
    transit_samples_ = std::min(transit_samples_ + 1, 4 / send_interval_);
    mean_transit_ += (time - game_time(snapshot.tick) - skipped_ - mean_transit_) / transit_samples_;
  }

  if (snapshot.tick <= newest_tick_) return;
  const auto previous_tick = std::exchange(newest_tick_, snapshot.tick);
  const auto silence = time - std::exchange(newest_arrival_, time);
  if (telling && silence < std::max(longest_jitter, 4 * send_interval_)) {
    add_peak({time, time - game_time(previous_tick) - skipped_});
  }
}

void PlayoutClock::add_peak(const Peak& peak) {
  while (!peaks_.empty() && (peaks_.size() == max_peaks || peaks_.front().time < peak.time - window))
    peaks_.pop_front();
  peaks_.push_back(peak);

  const auto in_use = offset_ ? *offset_ - std::max(leads_[0], leads_[1]) : target_;
  spike_length_ = peak.offset > in_use + spike_height ? spike_length_ + 1 : 0;
  if (spike_length_ == 1) spike_began_ = peak.time;
  if (calm_target_ && peak.offset > *calm_target_ + spike_height) last_misfit_ = peak.time;

  if (spike_length_ >= spike_peaks && peak.time - spike_began_ >= spike_time) {
    calm_target_ = calm_target_.value_or(in_use);
    last_misfit_ = peak.time;
    jump(spike_began_, in_use);
  } else if (calm_target_ && peak.time - last_misfit_ >= calm_time) {
    const auto calm = *std::exchange(calm_target_, std::nullopt);
    if (calm < in_use - spike_height) jump(std::nextafter(last_misfit_, peak.time), calm);
  } else if (peak.time >= retarget_at_) {
    retarget();
  }
}

// Forgets the peaks before a change in the network, and has the next frame start from the new target.
void PlayoutClock::jump(double since, double at_least) {
  while (peaks_.size() > 1 && peaks_.front().time < since) peaks_.pop_front();
  retarget();
  target_ = std::max(target_, at_least);
  offset_.reset();
  spike_length_ = 0;
}

// With an offset of d, frames starve for the sum of (peak − d) over the peaks above d.
void PlayoutClock::retarget() {
  retarget_at_ = peaks_.back().time + retarget_interval;
  highest_.clear();
  for (std::size_t index = 0; index < peaks_.size(); ++index) highest_.push_back(peaks_[index].offset);
  const auto count = std::min(highest_.size(), peaks_considered);
  std::ranges::partial_sort(highest_, highest_.begin() + static_cast<std::ptrdiff_t>(count), std::greater{});

  auto excess = -starved_share * (peaks_.back().time - peaks_.front().time);
  for (std::size_t above = 1;; ++above) {
    excess += highest_[above - 1];
    const auto least = excess / static_cast<double>(above);
    if (above == count || least >= highest_[above]) {
      target_ = least + cushion;
      return;
    }
  }
}

double PlayoutClock::bound_lead(double time, double lead) noexcept {
  const auto second = std::floor(time);
  if (second != lead_second_) leads_ = {lead, second == lead_second_ + 1 && offset_ ? leads_[0] : lead};
  lead_second_ = second;
  leads_[0] = std::max(leads_[0], lead);
  return std::max(leads_[0], leads_[1]);
}

double PlayoutClock::advance(TimePoint now, TimePoint present, std::int64_t newest_shown) {
  const auto time = local_time(now);
  const auto shown = local_time(std::clamp(present, now - from_seconds(max_lead), now + from_seconds(max_lead)));
  const auto wanted = target_ + bound_lead(time, shown - time);

  const auto& slew = time < settling_time ? settling : steady;
  const auto elapsed = std::clamp(shown - std::exchange(last_present_, shown), 0.0, slew.time_constant);
  const auto error = wanted - offset_.value_or(wanted);
  const auto speed_change = std::clamp(error / slew.time_constant, -slew.max_speed_change, slew.max_speed_change);
  // While settling, an error too large to slew away in the time that is left is taken at once.
  const bool hopeless =
      time < settling_time && std::abs(error) > slew.max_speed_change * (settling_time - time) + spike_height;
  offset_ = hopeless || !offset_ ? wanted : *offset_ + speed_change * elapsed;

  const auto render = (shown - *offset_ - skipped_) * hertz_;
  render_ = std::max(render_, std::min(render, static_cast<double>(newest_shown - first_.tick)));
  return static_cast<double>(first_.tick) + render_;
}

Duration PlayoutClock::delay(TimePoint now) const noexcept {
  const auto seconds = local_time(now) - mean_transit_ - skipped_ - render_ / hertz_;
  return from_seconds(std::clamp(seconds, -1e6, 1e6));
}

}  // namespace tactus
