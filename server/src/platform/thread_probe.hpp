#pragma once

#include <atomic>

#include "host/time_source.hpp"
#include "platform/cgroup.hpp"

namespace tactus {

// What the kernel knows of one tick thread. A stall shows only against a reading from just before it, and healthy ticks
// read no files. So another thread keeps taking readings for it.
class ThreadProbe final : public TimeSource {
 public:
  // The cgroup must outlive it.
  explicit ThreadProbe(const Cgroup& cgroup) noexcept : cgroup_{&cgroup} {}

  // Both are for the thread itself, which attaches once before all else.
  void attach();
  [[nodiscard]] ThreadClock thread_clock() noexcept override;

  // From any thread.
  [[nodiscard]] TimePoint now() noexcept override { return Clock::now(); }
  SchedulerStats read_scheduling() noexcept override;
  [[nodiscard]] SchedulerStats known_scheduling() noexcept override;

 private:
  static constexpr Duration missing{-1};

  const Cgroup* cgroup_;
  std::optional<KernelFile> statistics_;
  std::atomic<bool> attached_ = false;
  std::atomic<Duration> run_delay_ = missing;
  std::atomic<Duration> throttled_ = missing;
};

}  // namespace tactus
