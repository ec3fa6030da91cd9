#pragma once

#include <atomic>

#include "host/scheduler_stats.hpp"
#include "platform/cgroup.hpp"

namespace tactus {

// What the kernel knows of one tick thread. A stall shows only against a reading from just before it, and healthy ticks
// read no files. So another thread keeps taking readings for it.
class ThreadProbe {
 public:
  // The cgroup must outlive it.
  explicit ThreadProbe(const Cgroup& cgroup) noexcept : cgroup_{&cgroup} {}

  // Both are for the thread itself, which attaches once before all else.
  void attach();
  [[nodiscard]] static ThreadClock clock() noexcept;

  // From any thread: a new reading, and the latest one.
  SchedulerStats read() noexcept;
  [[nodiscard]] SchedulerStats known() const noexcept;

 private:
  static constexpr Duration missing{-1};

  const Cgroup* cgroup_;
  std::optional<KernelFile> statistics_;
  std::atomic<bool> attached_ = false;
  std::atomic<Duration> run_delay_ = missing;
  std::atomic<Duration> throttled_ = missing;
};

}  // namespace tactus
