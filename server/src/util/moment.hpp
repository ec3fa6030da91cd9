#pragma once

#include <tactus/time.hpp>

namespace tactus {

// One instant on both clocks.
struct Moment {
  using WallClock = std::chrono::system_clock;

  [[nodiscard]] static Moment now() noexcept { return {Clock::now(), WallClock::now()}; }
  [[nodiscard]] WallClock::time_point wall_time_of(TimePoint other) const noexcept {
    return wall + std::chrono::floor<WallClock::duration>(other - time);
  }
  [[nodiscard]] double unix_seconds() const noexcept { return to_seconds(wall.time_since_epoch()); }

  TimePoint time;
  WallClock::time_point wall;
};

}  // namespace tactus
