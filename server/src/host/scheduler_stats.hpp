#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include <tactus/time.hpp>

namespace tactus {

// What the kernel tells a thread about itself without a file being read.
struct ThreadClock {
  Duration cpu{};
  std::int64_t waits = 0;  // how often it gave up the processor of its own accord
};

// What only files tell. The first two are totals, and are missing where the system does not say.
struct SchedulerStats {
  std::optional<Duration> run_delay;          // the thread was ready to run, and did not
  std::optional<Duration> throttled;          // its cgroups had used up their quota
  TimePoint continued_at = TimePoint::min();  // the latest SIGCONT
};

}  // namespace tactus
