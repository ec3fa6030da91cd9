#pragma once

#include "host/time_source.hpp"
#include "telemetry/overrun_attribution.hpp"
#include "telemetry/telemetry.hpp"

namespace tactus {

// Splits a tick thread's time into laps, and each lap into time on the processor and off it, so that none of it goes
// unexplained.
class PhaseTimer {
 public:
  // All that it is given must outlive it.
  PhaseTimer(Duration slot, TimeSource& time, Telemetry& telemetry, Counters& counters);

  // Ends a sleep that should have ended by the deadline.
  void wake(TimePoint deadline);
  // Books the time since the last lap, and returns it. For a game's phase, `owner` is whose game it was.
  Duration lap(Phase phase, OverrunAttribution* owner = nullptr);

  // As of the last lap.
  [[nodiscard]] TimePoint now() const noexcept { return total_.now; }
  [[nodiscard]] const ThreadTime& total() const noexcept { return total_; }
  [[nodiscard]] double load() const noexcept { return load_; }
  [[nodiscard]] const OverrunAttribution::Inquiry& inquiry() const noexcept { return inquiry_; }

 private:
  [[nodiscard]] SchedulerStats inquire();
  void take_scheduling(const SchedulerStats& newer) noexcept;

  TimeSource* time_;
  Telemetry* telemetry_;
  Counters* counters_;
  Duration reading_interval_;
  ThreadTime total_;
  TimePoint woke_at_ = total_.now;
  Duration worked_{};  // since the latest wake
  double load_ = 0;    // smoothed over a second
  ThreadClock clock_;
  TimePoint clock_read_at_;
  std::optional<Duration> absence_explained_;  // all that there had been when the files were last read
  OverrunAttribution::Inquiry inquiry_ = [this] { return inquire(); };
};

}  // namespace tactus
