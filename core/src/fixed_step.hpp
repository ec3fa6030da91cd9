#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include <tactus/time.hpp>

namespace tactus {

// The right to run one step.
struct Claim {
  std::int64_t slots;    // how many ticks the step covers: more than 1 only when merging
  std::int64_t backlog;  // slots that were due and remain after these
  std::int64_t lost;     // slots given up to make this claim
  TimePoint due;         // when the first of the claimed slots fell due
};

// Decides which ticks run. Owns no clock: the caller says what time it is, and that time never goes back.
class FixedStep {
 public:
  FixedStep(TimePoint origin, Rate rate, std::int64_t max_catch_up, bool merge = false)
      : origin_{origin}, rate_{rate}, max_catch_up_{max_catch_up}, merge_{merge} {}

  // Before the first claim: goes on from another loop's ledger, whose last settled slot ended at that time.
  void continue_from(const Ledger& ledger, TimePoint settled_until) noexcept {
    run_ = ledger.run;
    lost_ = ledger.lost;
    paused_ = ledger.paused;
    origin_ = settled_until - rate_.span_of(settled());
    next_deadline_ = end_of(settled() + 1);
  }

  // Claims the oldest pending slot, or all of them when merging; nothing when none is due.
  [[nodiscard]] std::optional<Claim> claim(TimePoint now) noexcept {
    const auto pending = ledger(now).pending;
    if (pending <= 0) return std::nullopt;

    // Repaying a long stall in full would cause the next one.
    const auto owed = std::min(pending, max_catch_up_);
    lost_ += pending - owed;
    const auto slots = merge_ ? owed : 1;
    const Claim claim{.slots = slots, .backlog = owed - slots, .lost = pending - owed, .due = end_of(settled() + 1)};
    run_ += slots;
    next_deadline_ = end_of(settled() + 1);
    return claim;
  }

  // Books every pending slot as paused, but for the last `kept`.
  void forgive(TimePoint now, std::int64_t kept = 0) noexcept {
    paused_ += std::max<std::int64_t>(ledger(now).pending - kept, 0);
    next_deadline_ = end_of(settled() + 1);
  }

  // The end of the last slot that was run, lost or paused. Measured from the origin, so rounding never adds up.
  [[nodiscard]] TimePoint settled_until() const noexcept { return end_of(settled()); }
  [[nodiscard]] TimePoint next_deadline() const noexcept { return next_deadline_; }
  [[nodiscard]] TimePoint origin() const noexcept { return origin_; }

  [[nodiscard]] Ledger ledger(TimePoint now) const noexcept {
    const auto due = rate_.slots_in(now - origin_);
    return {.due = due, .run = run_, .lost = lost_, .paused = paused_, .pending = due - settled()};
  }

 private:
  [[nodiscard]] std::int64_t settled() const noexcept { return run_ + lost_ + paused_; }

  [[nodiscard]] TimePoint end_of(std::int64_t slot) const noexcept { return origin_ + rate_.span_of(slot); }

  TimePoint origin_;
  Rate rate_;
  std::int64_t max_catch_up_;
  bool merge_;
  std::int64_t run_ = 0;
  std::int64_t lost_ = 0;
  std::int64_t paused_ = 0;
  TimePoint next_deadline_ = end_of(1);  // asked for far more often than it changes
};

}  // namespace tactus
