#include "telemetry/phase_timer.hpp"

#include <utility>

namespace tactus {

// Reading the thread's clock is a system call, so short laps go without. What it missed in them is at most the
// interval.
PhaseTimer::PhaseTimer(Duration slot, TimeSource& time, Telemetry& telemetry, Counters& counters)
    : time_{&time},
      telemetry_{&telemetry},
      counters_{&counters},
      reading_interval_{slot / 16},
      total_{.now = time.now(), .scheduling = time.known_scheduling()},
      clock_{time.thread_clock()},
      clock_read_at_{total_.now} {}

void PhaseTimer::wake(TimePoint deadline) {
  const auto began = std::exchange(total_.now, time_->now());
  const auto worked = to_seconds(std::exchange(worked_, {}));
  load_ = (load_ + worked) / (1 + to_seconds(now() - std::exchange(woke_at_, now())));
  clock_ = time_->thread_clock();
  clock_read_at_ = now();
  const auto due = std::max(deadline, began);
  if (now() > due) total_.overslept += now() - due;
  if (deadline > began && now() >= deadline) counters_->wake_lateness.observe(now() - deadline);
  if (now() > due && now() - due > reading_interval_) {
    telemetry_->trace({.kind = TraceRecord::Kind::late_wake, .start = due, .length = now() - due});
  } else {
    // Only while all is well: a reading from after a stall would hide it from the marks that are yet to be made.
    take_scheduling(time_->known_scheduling());
  }
}

Duration PhaseTimer::lap(Phase phase, OverrunAttribution* owner) {
  const auto began = std::exchange(total_.now, time_->now());
  const auto span = now() - began;
  counters_->phases[phase] += span;
  if (phase != Phase::idle) worked_ += span;

  Duration absent{};
  bool blocked = false;
  if (now() - clock_read_at_ > reading_interval_) {
    const auto before = std::exchange(clock_, time_->thread_clock());
    absent = std::clamp(now() - std::exchange(clock_read_at_, now()) - (clock_.cpu - before.cpu), Duration{}, span);
    blocked = clock_.waits != before.waits;
  }
  const bool in_game = phase != Phase::receive && phase != Phase::send;
  const auto waited = in_game && blocked ? absent : Duration{};
  (in_game ? total_.games : total_.network) += span - absent;
  total_.waited += waited;
  total_.displaced += absent - waited;
  if (owner != nullptr) owner->own(span - absent, waited);
  return span;
}

// One reading serves all the rooms that one stall held up.
SchedulerStats PhaseTimer::inquire() {
  const auto absence = total_.waited + total_.displaced + total_.overslept;
  if (!absence_explained_ || absence - *absence_explained_ > reading_interval_) {
    take_scheduling(time_->read_scheduling());
    absence_explained_ = absence;
  }
  return total_.scheduling;
}

void PhaseTimer::take_scheduling(const SchedulerStats& newer) noexcept {
  auto& known = total_.scheduling;
  known = {std::max(known.run_delay, newer.run_delay), std::max(known.throttled, newer.throttled),
           std::max(known.continued_at, newer.continued_at)};
}

}  // namespace tactus
