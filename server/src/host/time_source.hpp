#pragma once

#include "host/scheduler_stats.hpp"

namespace tactus {

// What a tick thread knows of the time, and of how the scheduler has treated it.
class TimeSource {
 public:
  virtual ~TimeSource() = default;

  [[nodiscard]] virtual TimePoint now() noexcept = 0;
  [[nodiscard]] virtual ThreadClock thread_clock() noexcept = 0;
  // The first is a moment old and costs nothing. The second reads files.
  [[nodiscard]] virtual SchedulerStats known_scheduling() noexcept = 0;
  virtual SchedulerStats read_scheduling() noexcept = 0;
};

}  // namespace tactus
