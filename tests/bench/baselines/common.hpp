// What the C++ baselines share. They use nothing of Tactus, so that no change to it can move them.
#pragma once

#include <sched.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <chrono>
#include <cstddef>
#include <ctime>
#include <optional>
#include <string_view>
#include <system_error>
#include <vector>

namespace baseline {

using std::chrono::nanoseconds;

inline constexpr int hertz = 60;
inline constexpr std::size_t room_size = 10;
inline constexpr nanoseconds period = nanoseconds{std::chrono::seconds{1}} / hertz;

// Throws what errno says, unless `ok`.
inline void require(bool ok, const char* what) {
  if (!ok) throw std::system_error{errno, std::generic_category(), what};
}

// The size of a run. The clients fill whole rooms.
struct Load {
  std::size_t clients = 0;
  int seconds = 0;
};

// Empty unless there are 10, 20, ... 1000 clients, for a second to an hour.
inline std::optional<Load> parse_load(std::string_view clients, std::string_view seconds) {
  const auto parse = [](std::string_view text, auto& number, auto most) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size() && number > 0 && number <= most;
  };
  Load load;
  if (!parse(clients, load.clients, 1000U) || !parse(seconds, load.seconds, 3600)) return std::nullopt;
  if (load.clients % room_size != 0) return std::nullopt;
  return load;
}

// By default, on the clock of sleep_until.
inline nanoseconds now(clockid_t clock = CLOCK_MONOTONIC) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds{time.tv_sec} + nanoseconds{time.tv_nsec};
}

// Of this process alone, so the clients' work is left out.
inline nanoseconds cpu_time() { return now(CLOCK_PROCESS_CPUTIME_ID); }

// Sleeps on through signals.
inline void sleep_until(nanoseconds deadline) {
  const timespec time{deadline.count() / std::nano::den, deadline.count() % std::nano::den};
  while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, nullptr) == EINTR) {
  }
}

// Keeps this process, and those that it starts, on one CPU.
inline void pin(std::size_t cpu) {
  cpu_set_t set{};
  CPU_SET(cpu, &set);
  require(sched_setaffinity(0, sizeof set, &set) == 0, "pinning to CPUs 0 and 1");
}

// Returns as fork() does. The child, which plays the clients, is on CPU 1, and the server is on CPU 0.
inline pid_t fork_clients() {
  pin(1);
  const pid_t child = fork();
  require(child >= 0, "fork");
  if (child != 0) pin(0);
  return child;
}

// The span as a number of `Unit`s, such as std::micro.
template <class Unit>
double in(nanoseconds span) {
  return std::chrono::duration<double, Unit>{span}.count();
}

// `sorted` must not be empty.
inline nanoseconds quantile(const std::vector<nanoseconds>& sorted, double share) {
  return sorted[static_cast<std::size_t>(share * static_cast<double>(sorted.size() - 1))];
}

}  // namespace baseline
