#pragma once

#include <functional>
#include <optional>

#include "host/scheduler_stats.hpp"
#include "telemetry/counters.hpp"

namespace tactus {

// Where a thread's time has gone so far, sleep that it asked for aside.
struct ThreadTime {
  TimePoint now;
  // On the processor.
  Duration games{};
  Duration network{};
  // Off it.
  Duration waited{};     // inside a game, which slept or blocked
  Duration displaced{};  // elsewhere in its work
  Duration overslept{};  // past the deadline of a sleep
  // As last read, which is at most a moment ago.
  SchedulerStats scheduling;
};

// Names the cause of one room's overruns and lost time, from where the thread's time went since the room's last turn.
class OverrunAttribution {
 public:
  // Reads the files. It is called only when time off the processor has to be explained.
  using Inquiry = std::function<SchedulerStats()>;

  // The inquiry must outlive it.
  OverrunAttribution(const ThreadTime& thread, Duration slot, const Inquiry& inquiry) noexcept
      : slot_{slot}, inquiry_{&inquiry}, at_claim_{thread}, at_end_{thread} {}

  // For a room that comes from another thread: whatever it is behind by is down to the rooms there.
  void blame_former_neighbours() noexcept { stall_ = Cause::other_rooms; }

  // Marks this much of the thread's time in games as this room's own.
  void own(Duration worked, Duration waited) noexcept {
    worked_ += worked;
    waited_ += waited;
  }

  // At each claim. A backlog grows between one claim and the next, so that is where lost time is explained.
  [[nodiscard]] std::optional<Cause> for_claim(const ThreadTime& thread, bool lost_time);
  // At the end of each tick. A catch-up tick that itself took less than a slot inherits the cause of the stall.
  [[nodiscard]] std::optional<Cause> for_end(const ThreadTime& thread, bool overran);

 private:
  struct Mark {
    ThreadTime thread;
    Duration worked{};
    Duration waited{};
  };

  // What happened between two marks.
  struct Shares {
    Shares(const Mark& from, const Mark& to) noexcept;
    [[nodiscard]] Duration work() const noexcept { return game + other_rooms + network; }
    [[nodiscard]] Duration absence() const noexcept { return blocked + others_blocked + displaced + overslept; }

    Duration game, other_rooms, network;
    Duration blocked, others_blocked, displaced, overslept;
  };

  [[nodiscard]] Cause explain(const Shares& shares, const ThreadTime& since) const;
  [[nodiscard]] Cause explain_absence(const Shares& shares, const ThreadTime& since) const;

  Duration slot_;
  const Inquiry* inquiry_;
  Duration worked_{};
  Duration waited_{};
  Mark at_claim_;
  Mark at_end_;
  std::optional<Cause> stall_;
};

}  // namespace tactus
