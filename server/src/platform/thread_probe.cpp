#include "platform/thread_probe.hpp"

#include <sys/resource.h>

#include <csignal>
#include <ctime>

#include "platform/process_usage.hpp"

namespace tactus {
namespace {

// A signal is the whole process's, so this is too.
std::atomic<TimePoint> continued_at = TimePoint::min();  // NOLINT(*-avoid-non-const-global-variables)

// Where every thread blocks SIGCONT, it stays pending from the moment that the process runs again. A handler, by
// contrast, might not have run yet. It is noted before it is taken, so no thread can find neither.
void notice_sigcont() noexcept {
  sigset_t signals;
  if (sigpending(&signals) != 0 || sigismember(&signals, SIGCONT) != 1) return;
  continued_at = Clock::now();
  sigemptyset(&signals);
  sigaddset(&signals, SIGCONT);
  const timespec no_wait{};
  sigtimedwait(&signals, nullptr, &no_wait);
}

}  // namespace

void ThreadProbe::attach() {
  statistics_.emplace("/proc/thread-self/schedstat");
  attached_ = true;
  read_scheduling();
}

ThreadClock ThreadProbe::thread_clock() noexcept {
  const auto cpu = thread_cpu_time();
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return {cpu, usage.ru_nvcsw};
}

SchedulerStats ThreadProbe::read_scheduling() noexcept {
  notice_sigcont();
  // The second figure is the run delay. A kernel that keeps no such statistics gives zeros.
  const auto delay = attached_ ? statistics_->number_after(" ") : std::nullopt;
  const SchedulerStats reading{delay > 0 ? std::optional{Duration{*delay}} : std::nullopt, cgroup_->throttled(),
                               continued_at};
  run_delay_ = reading.run_delay.value_or(missing);
  throttled_ = reading.throttled.value_or(missing);
  return reading;
}

SchedulerStats ThreadProbe::known_scheduling() noexcept {
  const auto given = [](Duration value) { return value == missing ? std::nullopt : std::optional{value}; };
  return {given(run_delay_), given(throttled_), continued_at};
}

}  // namespace tactus
