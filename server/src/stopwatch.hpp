#pragma once

#include "blame.hpp"
#include "host.hpp"

namespace tactus {

// Splits a tick thread's time into laps, so that none of it goes unexplained.
class Stopwatch {
 public:
  explicit Stopwatch(ShardContext& context)
      : context_{&context}, slot_{context.settings.options.tick_rate.span_of(1)}, now_{context.host.now()} {}

  // Ends a sleep that should have ended by the deadline.
  void wake(TimePoint deadline) {
    const auto began = std::exchange(now_, context_->host.now());
    // Asking clears the flag, so that a stop during this sleep is not blamed for some later step.
    if (now_ - began > slot_) static_cast<void>(context_->host.was_suspended());
    if (now_ > deadline) total_.suspended += now_ - std::max(deadline, began);
  }

  // Books the time since the last lap. For a game's phase, `owner` is whose game it was.
  void lap(Phase phase, Blame* owner = nullptr) {
    const auto began = std::exchange(now_, context_->host.now());
    const auto span = now_ - began;
    if (span > slot_ && context_->host.was_suspended()) {
      total_.suspended += span;
      return;
    }
    context_->counters.phases[phase] += span;
    (phase == Phase::receive || phase == Phase::send ? total_.network : total_.games) += span;
    if (owner != nullptr) owner->own(span);
  }

  // As of the last lap.
  [[nodiscard]] TimePoint now() const noexcept { return now_; }
  [[nodiscard]] const ThreadTime& total() const noexcept { return total_; }

 private:
  ShardContext* context_;
  Duration slot_;
  TimePoint now_;
  ThreadTime total_;
};

}  // namespace tactus
