#include "timing/jitter_buffer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tactus {
namespace {

// A longer silence is an outage, which no bearable delay would hide, and not jitter.
constexpr double longest_jitter = 0.8;

// The position closes on its aim with this time constant, changing the speed of play by at most this much.
struct Slew {
  double time_constant;
  double max_speed_change;
};
constexpr Slew steady{3, 0.0045};
// From the first of these needless delays to the second, the limit rises to a change of speed that is still hard to
// see.
constexpr double near_error = 0.02;
constexpr double far_error = 0.04;
constexpr double far_speed_change = 0.015;
// At the start, and after a change that steady slewing would take a minute over.
constexpr Slew settling{0.2, 0.1};
constexpr double settling_time = 2.5;
constexpr double short_settling_time = 1;
// While settling, what would still be left of an error at the end is jumped if it is more than this.
constexpr double max_settled_error = 0.02;
// An overloaded server's speed wavers, so errors grow without warning.
constexpr double max_overloaded_error = 0.05;
// Its stalls are short and come again and again, so they are well worth covering.
constexpr double overloaded_price_factor = 4;
// More delay than this is not needed would take too long to slew away, and is jumped.
constexpr double max_steady_error = 0.08;
// After lost time, play resumes with this many send intervals in hand, at the price of this much more or less delay.
constexpr double resume_runway = 1.5;
constexpr double max_resume_delay = 0.02;
constexpr double max_resume_haste = 0.015;

// The server tells of congestion about this late. One that is soon over is part of the link's jitter.
constexpr double congestion_news_age = 0.8;
constexpr double least_forgotten_congestion = 3;

// Frames this far apart are a jump in any case.
constexpr double longest_even_gap = 0.25;

}  // namespace

JitterBuffer::JitterBuffer(Rate tick_rate, Rate send_rate, const Arrival& first, Duration starvation_cost)
    : first_{first},
      hertz_{tick_rate.hertz()},
      send_interval_{1 / send_rate.hertz()},
      starvation_price_{100 * to_seconds(starvation_cost)},
      newest_tick_{first.tick},
      skipped_slots_{first.skipped},
      skipped_at_tick_{first.tick},
      healthy_{send_interval_, starvation_price_},
      settled_at_{settling_time} {}

void JitterBuffer::on_arrival(const Arrival& arrival) {
  const auto time = local_time(arrival.time);
  if (arrival.tick > newest_tick_) on_newer_tick(arrival, time);
  // What had been skipped when an older tick was sent is no longer known.
  if (!arrival.timed || arrival.tick < skipped_at_tick_ || (arrival.late && !overloaded_) || after_pause_) return;

  const auto sent = game_time(arrival.tick) + skipped_ + to_seconds(arrival.late.value_or(Duration{}));
  estimator().add_transit(time, time - sent);
}

void JitterBuffer::on_newer_tick(const Arrival& arrival, double time) {
  const auto previous = game_time(std::exchange(newest_tick_, arrival.tick));
  const auto silence = time - std::exchange(newest_arrival_, time);
  const bool was_paused = std::exchange(after_pause_, false);
  if (was_paused) server_ = {};
  const bool lost_time = arrival.skipped > skipped_slots_ && !was_paused;
  if (arrival.skipped > skipped_slots_) {
    skip(static_cast<double>(arrival.skipped - std::exchange(skipped_slots_, arrival.skipped)) / hertz_);
    skipped_at_tick_ = arrival.tick;
  }
  if (!arrival.timed) return;

  const auto game = game_time(arrival.tick);
  const auto lateness = to_seconds(arrival.late.value_or(Duration{}));
  follow_speed({game, game + skipped_ + lateness, arrival.late.has_value(), lost_time}, time);

  const auto line = timeline();
  const DelayEstimator::Peak peak{time, time - line.sending_of(previous), silence};
  const auto interval = send_interval_ * line.stretch;
  // The tick before can be from before an outage though it came just now, as when a join in lockstep was cut off.
  const auto gap = std::max(silence, game - previous);
  const bool is_jitter = gap < std::max(longest_jitter, 4 * interval);
  if (overloaded_) {
    stall_announced_ = true;
    if (is_jitter) overloaded_->add_peak(peak);
  } else if (arrival.late) {
    stall_announced_ = stall_announced_ || lost_time;
    if (is_jitter && (!stall_peak_ || peak.offset > stall_peak_->offset)) stall_peak_ = peak;
  } else {
    // A stall that the server made up in full is one more kind of jitter.
    const auto stall = std::exchange(stall_peak_, std::nullopt);
    if (!std::exchange(stall_announced_, false) && stall) healthy_.add_peak(*stall);
    if (is_jitter) healthy_.add_peak(peak);
  }
}

void JitterBuffer::note_congestion(bool congested, TimePoint time) noexcept {
  const auto changed = local_time(time) - congestion_news_age;
  const auto since = std::exchange(congested_since_, congested ? std::optional{changed} : std::nullopt);
  if (since && !congested && changed - *since > least_forgotten_congestion)
    healthy_.forget_peaks_between(*since, changed);
}

void JitterBuffer::skip(double seconds) noexcept {
  skipped_ = static_cast<double>(skipped_slots_ - first_.skipped) / hertz_;
  if (overloaded_ || !position_) return;
  resuming_ = resuming_ || *position_ * hertz_ > render_;
  *position_ -= seconds;
}

// The catch-up ticks arrive in any order. Play resumes where it can go on at once and evenly, if that is near enough.
double JitterBuffer::resume(double position) const noexcept {
  const auto safe = std::min(position, game_time(newest_tick_) - resume_runway * send_interval_);
  return std::clamp(std::max(safe, render_ / hertz_), position - max_resume_delay, position + max_resume_haste);
}

void JitterBuffer::follow_speed(const ServerSpeedEstimator::Sample& sample, double time) {
  server_.add(sample);
  if (server_.timeline().has_value() == overloaded_.has_value()) return;
  if (overloaded_) {
    overloaded_.reset();
    return settle(time + settling_time);
  }
  overloaded_.emplace(send_interval_, overloaded_price_factor * starvation_price_);
  // Until it has seen more, it goes by the link as it was and by this one packet.
  overloaded_->add_peak({time, std::max(healthy_.target(), time - sample.sent), send_interval_});
  position_.reset();
  settle(time + short_settling_time);
}

double JitterBuffer::bound_lead(double time, double lead) noexcept {
  const auto second = std::floor(time);
  if (second != lead_second_) leads_ = {lead, second == lead_second_ + 1 ? leads_[0] : lead};
  lead_second_ = second;
  leads_[0] = std::max(leads_[0], lead);
  return std::max(leads_[0], leads_[1]);
}

double JitterBuffer::correction(double time, double error, double elapsed) noexcept {
  if (overloaded_ && std::abs(error) > max_overloaded_error) settle(time + short_settling_time);
  const bool settled = time >= settled_at_;
  if (settled && error > max_steady_error) return error;
  auto slew = settled ? steady : settling;
  if (const auto far = std::min((error - near_error) / (far_error - near_error), 1.0); settled && far > 0)
    slew.max_speed_change = std::lerp(slew.max_speed_change, far_speed_change, far);
  if (!settled && std::abs(error) > slew.max_speed_change * (settled_at_ - time) + max_settled_error) return error;
  return std::clamp(error / slew.time_constant, -slew.max_speed_change, slew.max_speed_change) *
         std::clamp(elapsed, 0.0, slew.time_constant);
}

double JitterBuffer::advance(TimePoint now, TimePoint present, double limit_tick) {
  const auto time = local_time(now);
  const auto shown = local_time(present);
  const auto elapsed = shown - std::exchange(last_present_, shown);
  const auto latest_call = shown - bound_lead(time, shown - time);
  const auto line = timeline();
  const auto aim = line.game_time_at(latest_call - estimator().target());

  if (!position_ || elapsed > longest_even_gap) {
    position_ = aim;
  } else {
    *position_ += elapsed / line.stretch;
    *position_ += correction(time, (aim - *position_) * line.stretch, elapsed) / line.stretch;
  }
  // The picture has just held, so a jump to the aim shows no more than the jump that must follow anyway.
  if (held_ && !resuming_ && !overloaded_) position_ = std::max(aim, std::min(*position_, render_ / hertz_));
  if (std::exchange(resuming_, false)) position_ = resume(*position_);

  const auto limit = limit_tick - static_cast<double>(first_.tick);
  held_ = *position_ * hertz_ > limit;
  render_ = std::max(render_, std::min(*position_ * hertz_, limit));
  return static_cast<double>(first_.tick) + render_;
}

Duration JitterBuffer::delay(TimePoint now, double tick) noexcept {
  const auto shown = std::max(tick - static_cast<double>(first_.tick), 0.0) / hertz_;
  const auto seconds = timeline().game_time_at(local_time(now) - estimator().mean_transit()) - shown;
  return from_seconds(std::clamp(seconds, -1e6, 1e6));
}

}  // namespace tactus
