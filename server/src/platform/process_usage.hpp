#pragma once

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

[[nodiscard]] inline ProcessUsage read_process_usage() {
  timespec cpu{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
  double total_pages = 0;
  double resident_pages = 0;
  std::ifstream{"/proc/self/statm"} >> total_pages >> resident_pages;
  return {std::chrono::seconds{cpu.tv_sec} + Duration{cpu.tv_nsec},
          resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE))};
}

}  // namespace tactus
