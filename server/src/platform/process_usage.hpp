#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <ctime>
#include <fstream>

#include <tactus/time.hpp>

namespace tactus {

// As the program was loaded.
inline const auto process_start_time = std::chrono::system_clock::now();

struct ProcessUsage {
  Duration cpu{};
  double resident_bytes = 0;
};

[[nodiscard]] inline Duration read_cpu_clock(clockid_t clock) noexcept {
  timespec cpu{};
  clock_gettime(clock, &cpu);
  return std::chrono::seconds{cpu.tv_sec} + Duration{cpu.tv_nsec};
}

[[nodiscard]] inline Duration thread_cpu_time() noexcept { return read_cpu_clock(CLOCK_THREAD_CPUTIME_ID); }

[[nodiscard]] inline std::size_t descriptor_limit() noexcept {
  rlimit limit{};
  return getrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

[[nodiscard]] inline ProcessUsage read_process_usage() {
  double total_pages = 0;
  double resident_pages = 0;
  std::ifstream{"/proc/self/statm"} >> total_pages >> resident_pages;
  return {read_cpu_clock(CLOCK_PROCESS_CPUTIME_ID), resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE))};
}

}  // namespace tactus
