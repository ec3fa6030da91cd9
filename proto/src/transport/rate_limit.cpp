#include "transport/rate_limit.hpp"

#include <algorithm>
#include <utility>

namespace tactus {
namespace {

constexpr double base_period = 10;

// A queue is tolerated up to this, and twice the jitter up to the second figure.
constexpr double least_tolerated_queue = 0.04;
constexpr double most_tolerated_jitter = 0.04;
// Slopes of the delay. At the first, a quarter more is sent than delivered.
constexpr double steep_slope = 0.2;
constexpr double draining_slope = -0.08;
constexpr double creeping_slope = 0.02;
// No change of route is likely to add this much.
constexpr double plain_queue = 0.5;

// A cut would drain the queue in this time, but stays within these shares of the capacity.
constexpr double drain_time = 0.6;
constexpr double deepest_cut = 0.25;
constexpr double lightest_cut = 0.8;
constexpr double share_after_cut = 0.85;
constexpr double least_rate = 100;
constexpr int rounds_to_give_up = 2;
// After a cut that did not help, only a steep rise or loss brings another for this long. It doubles each time.
constexpr double least_patience = 2;
constexpr double most_patience = 16;

// For a round. Growth doubles each time, but is careful up to just past a capacity that seems to hold: two cuts in a
// row have found it, or packets take as long to pass as it implies.
constexpr double careful_growth = 0.03;
constexpr double fastest_growth = 0.3;
constexpr double same_capacity = 1.25;
constexpr double past_capacity = 1.3;
constexpr double least_telling_passage = 0.015;
// A rate so low that a packet would take this long doubles in each round, if packets show no such delay.
constexpr double crawling_passage = 0.06;

// A sender that uses less of its rate is not held back. After these times it is not congested, and then not limited.
constexpr double full_use = 0.75;
constexpr double congested_time = 1;
constexpr double limited_time = 5;

// Beyond what has proved to be random. One outage makes only one lossy round.
constexpr double heavy_loss = 0.25;
constexpr double loss_of_a_full_queue = 0.1;
constexpr int lossy_rounds_to_act = 5;

// A packet waits for this time's worth of credit, within these sizes, but never for longer than the last two times.
constexpr double usual_wait = 0.04;
constexpr double least_full_bytes = 200;
constexpr double full_packet_bytes = 400;
constexpr Duration longest_wait = std::chrono::milliseconds{100};
constexpr Duration longest_wait_in_debt = std::chrono::milliseconds{200};
constexpr double least_burst_seconds = 0.1;
constexpr double least_burst_bytes = largest_datagram_bytes + full_packet_bytes;

double share_that_drains(double queue) noexcept {
  return std::clamp(1 - queue / drain_time, deepest_cut, lightest_cut);
}

}  // namespace

double RateLimit::BaseDelay::add(double time, double delay, bool forgets) noexcept {
  if (forgets && time >= period_ends_) {
    least_ = {delay, least_[0], least_[1]};
    period_ends_ = time + base_period;
  }
  least_[0] = std::min(least_[0], delay);
  return delay - std::ranges::min(least_);
}

void RateLimit::end_round(const Round& round, const RoundEnd& end) noexcept {
  const auto time = end.time;
  const auto& delivery = end.delivery;
  jitter_ = end.jitter;
  sent_at_ = end.last_sent;
  const bool forgets = phase_ == Phase::unlimited || (phase_ == Phase::draining && time - trial_.began > base_period);
  // The way there cannot have grown by more than the round trip. If it seems to, a clock is off.
  Reading reading{.time = time,
                  .one_way = round.one_way,
                  .round_trip = round.round_trip,
                  .queue = std::min(base_one_way_.add(time, round.one_way, forgets),
                                    base_round_trip_.add(time, round.round_trip, forgets)),
                  .follows_cut = round.first_sent >= cut_at_,
                  .shows_cut = round.quickest_sent >= cut_at_};
  const auto before = std::exchange(counted_, delivery);
  if (last_ && time > last_->time) {
    const auto acked = static_cast<double>(std::max<std::int64_t>(delivery.acked - before.acked, 1));
    const auto bytes = static_cast<double>(delivery.bytes - before.bytes) + acked * udp_header_bytes;
    packet_bytes_ = bytes / acked;
    reading.slope = (round.one_way - last_->one_way) / (time - last_->time);
    reading.delivery_rate = bytes / (time - last_->time);
    reading.loss = 1 - acked / std::max(static_cast<double>(delivery.covered - before.covered), acked);
    // One that is paying off a debt spends little, however much it has to send.
    if (granted_ > 0 && (spent_ > full_use * granted_ || credit_ < 0)) held_back_at_ = time;

    if (phase_ == Phase::draining) {
      drain(reading);
    } else if (phase_ == Phase::testing_loss) {
      test_loss(reading);
    } else {
      watch(reading);
    }
  }
  granted_ = spent_ = 0;
  last_ = reading;
}

// On a narrow link, a packet's own passage takes a good while.
double RateLimit::passage() const noexcept { return packet_bytes_ / std::max(capacity_, rate_); }

double RateLimit::tolerated_queue() const noexcept {
  return least_tolerated_queue + 2 * std::min(jitter_, most_tolerated_jitter) + passage();
}

bool RateLimit::is_empty(const Reading& reading) const noexcept {
  return reading.queue < tolerated_queue() - 0.75 * least_tolerated_queue;
}

void RateLimit::watch(const Reading& reading) noexcept {
  const bool has_queue = reading.queue > tolerated_queue();
  loss_ += (reading.loss - loss_) / 8;
  random_loss_ = std::min(random_loss_, loss_ + loss_of_a_full_queue);
  const bool is_lossy = reading.loss > random_loss_ + (has_queue ? loss_of_a_full_queue : heavy_loss);
  lossy_rounds_ = is_lossy ? lossy_rounds_ + 1 : 0;

  if (!has_queue) first_long_queue_.reset();
  if (has_queue && is_own_queue_likely(reading)) return begin_trial(Phase::draining, reading);
  if (lossy_rounds_ >= lossy_rounds_to_act) return begin_trial(Phase::testing_loss, reading);
  if (phase_ != Phase::limited) return;
  if (reading.time - held_back_at_ > limited_time) {
    lift_limit();
  } else if (held_back_at_ == reading.time && !is_lossy && reading.follows_cut) {
    steer(reading);
  }
}

// A queue that this sender feeds grows, shrinks or overflows. A longer route is one step, and then level.
bool RateLimit::is_own_queue_likely(const Reading& reading) noexcept {
  const bool is_first = !first_long_queue_;
  if (is_first) first_long_queue_ = reading.queue;
  if (reading.slope < -steep_slope) return false;
  if (lossy_rounds_ > 2 || (reading.slope > steep_slope && (!is_first || reading.queue > plain_queue))) return true;
  const bool has_moved = std::abs(reading.queue - *first_long_queue_) > tolerated_queue() / 2;
  return reading.time >= next_trial_ && (has_moved || held_back_at_ == reading.time);
}

void RateLimit::steer(const Reading& reading) noexcept {
  const bool is_others = reading.time < next_trial_ && reading.slope < steep_slope / 2;
  if (!is_empty(reading) && !is_others) {
    if (reading.slope < creeping_slope) return;
    capacity_ = rate_ * (1 - std::min(reading.slope, steep_slope));
    cut_at_ = sent_at_;
    return keep_below_capacity(reading.time);
  }
  // A shaper that allows bursts passes packets at once, and then only the capacity tells.
  const bool feels_narrow = passage() > least_telling_passage && reading.queue > passage() / 2;
  if (rate_ < share_after_cut * capacity_ * (1 + 2 * careful_growth)) has_felt_narrow_ = feels_narrow;
  if (feels_narrow) {
    is_careful_ = true;
  } else if (rate_ > past_capacity * capacity_ || (has_felt_narrow_ && reading.queue < passage() / 8)) {
    is_careful_ = false;
  }
  growth_ = is_careful_ ? careful_growth : std::min(2 * growth_, fastest_growth);
  const bool is_far_below = passage() > crawling_passage && reading.queue < passage() / 8;
  rate_ *= is_far_below ? 2 : 1 + growth_;
}

void RateLimit::begin_trial(Phase phase, const Reading& reading) noexcept {
  if (phase_ == Phase::unlimited) {
    credit_ = 0;
    refilled_at_ = sent_at_;
  }
  phase_ = phase;
  trial_ = {.began = reading.time,
            .rate_before = rate_,
            .measure_before = phase == Phase::draining ? reading.queue : reading.loss};
  lossy_rounds_ = 0;
  first_long_queue_.reset();
  capacity_ = reading.delivery_rate;
  cut_to(capacity_ * (phase == Phase::draining ? share_that_drains(reading.queue) : lightest_cut));
}

void RateLimit::cut_to(double rate) noexcept {
  rate_ = std::max(rate, least_rate);
  credit_ = std::min(credit_, 0.0);
  cut_at_ = sent_at_;
}

void RateLimit::drain(const Reading& reading) noexcept {
  // While its own queue stands, a link delivers all that it can.
  const bool is_drained = is_empty(reading);
  const bool is_overrun = reading.slope > steep_slope || reading.loss > random_loss_ + heavy_loss;
  capacity_ = is_drained || (reading.follows_cut && !is_overrun) ? std::max(capacity_, reading.delivery_rate)
                                                                 : reading.delivery_rate;
  // One that went before the cut could tell, or only after that had done nothing, went by itself.
  if (is_drained && (!reading.shows_cut || trial_.rounds > 0) && reading.slope < draining_slope &&
      trial_.measure_before < plain_queue)
    return undo_trial();
  if (is_drained) {
    patience_ /= 2;
    return keep_below_capacity(reading.time);
  }

  trial_.measure_before = std::max(trial_.measure_before, reading.queue);
  const auto rate = capacity_ * share_that_drains(reading.queue);
  if (is_overrun && rate_ > capacity_) return cut_to(rate);
  rate_ = std::max(rate, least_rate);
  trial_.rounds = reading.follows_cut && !is_overrun && reading.slope > draining_slope ? trial_.rounds + 1 : 0;
  if (trial_.rounds < rounds_to_give_up) return;

  // What is left of the delay is not this sender's doing.
  base_one_way_.restart(reading.one_way);
  base_round_trip_.restart(reading.round_trip);
  patience_ = std::clamp(2 * patience_, least_patience, most_patience);
  next_trial_ = reading.time + patience_;
  if (reading.queue < trial_.measure_before / 2) return keep_below_capacity(reading.time);
  lift_limit();
}

void RateLimit::test_loss(const Reading& reading) noexcept {
  if (!reading.follows_cut) return;
  trial_.loss_sum += reading.loss;
  if (++trial_.rounds < lossy_rounds_to_act) return;
  const auto loss = trial_.loss_sum / trial_.rounds;
  if (loss < random_loss_ + heavy_loss / 2 || loss < trial_.measure_before / 3)
    return keep_below_capacity(reading.time);
  random_loss_ = loss_ = loss;
  undo_trial();
}

void RateLimit::keep_below_capacity(double time) noexcept {
  is_careful_ = std::max(capacity_, capacity_before_) < same_capacity * std::min(capacity_, capacity_before_);
  capacity_before_ = capacity_;
  phase_ = Phase::limited;
  rate_ = std::max(share_after_cut * capacity_, least_rate);
  growth_ = careful_growth;
  held_back_at_ = time;
}

void RateLimit::lift_limit() noexcept {
  phase_ = Phase::unlimited;
  rate_ = HUGE_VAL;
}

void RateLimit::undo_trial() noexcept {
  rate_ = trial_.rate_before;
  phase_ = std::isinf(rate_) ? Phase::unlimited : Phase::limited;
}

void RateLimit::on_sent(std::size_t datagram_bytes, TimePoint now) noexcept {
  sent_at_ = now;
  const auto bytes = static_cast<double>(datagram_bytes + udp_header_bytes);
  credit_ = std::max(credit_ - bytes, -std::max(rate_, least_burst_bytes));
  spent_ += bytes;
}

bool RateLimit::may_send(std::size_t wanted_bytes, double packets_per_second, TimePoint now) noexcept {
  const auto bytes = rate_ * std::max(to_seconds(now - std::exchange(refilled_at_, now)), 0.0);
  const auto burst = std::max(rate_ * std::max(least_burst_seconds, 2 / packets_per_second), least_burst_bytes);
  credit_ = std::min(credit_ + bytes, burst);
  granted_ += bytes;

  const auto full_enough = std::clamp(rate_ * usual_wait, least_full_bytes, full_packet_bytes);
  if (credit_ >= std::min(static_cast<double>(wanted_bytes) + udp_header_bytes, full_enough)) return true;
  return now - sent_at_ >= (credit_ > 0 ? longest_wait : longest_wait_in_debt);
}

std::int64_t RateLimit::credit_bytes() const noexcept {
  return static_cast<std::int64_t>(std::min(credit_ - udp_header_bytes, double{INT32_MAX}));
}

bool RateLimit::is_congested() const noexcept {
  return phase_ == Phase::draining || last_->time - held_back_at_ < congested_time;
}

}  // namespace tactus
