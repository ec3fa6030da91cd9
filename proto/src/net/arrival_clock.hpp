#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>
#include <optional>

#include <tactus/time.hpp>

namespace tactus {

// Turns the kernel's receive stamps, which are on the wall clock, into monotonic times. A datagram arrived after the
// socket was last found empty and after the one before it, so a jump of the wall clock can move it no further.
class ArrivalClock {
 public:
  using WallTime = std::chrono::system_clock::time_point;

  explicit ArrivalClock(TimePoint opened) noexcept : earliest_{opened} {}

  [[nodiscard]] TimePoint arrival(std::optional<WallTime> stamp, WallTime wall_now, TimePoint now) noexcept {
    const auto age = stamp ? wall_now - *stamp : Duration{};
    earliest_ = std::clamp<TimePoint>(now - age, std::min(earliest_, now), now);
    return earliest_;
  }

  // The time must have been read before the socket was.
  void found_empty(TimePoint now) noexcept { earliest_ = now; }

 private:
  TimePoint earliest_;
};

[[nodiscard]] inline ArrivalClock::WallTime wall_time_of(const std::timespec& stamp) noexcept {
  const auto since_1970 = std::chrono::seconds{stamp.tv_sec} + Duration{stamp.tv_nsec};
  return ArrivalClock::WallTime{std::chrono::floor<ArrivalClock::WallTime::duration>(since_1970)};
}

}  // namespace tactus
