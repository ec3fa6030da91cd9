#pragma once

#include "shard/hosted_room.hpp"
#include "shard/phase_schedule.hpp"

namespace tactus {

// What follows for a new room from the measured cost of a thread's others: whether it fits, and when it should tick.

enum class Headroom : std::uint8_t {
  enough,
  unknown,  // the newest rooms have yet to show what they cost
  none,
};

// `load` is the share of the last second that the thread worked.
[[nodiscard]] Headroom headroom(const HostedRooms& rooms, double load, double max_load, TimePoint now) noexcept;

[[nodiscard]] PhaseSchedule phase_schedule(const HostedRooms& rooms, const Settings& settings, TimePoint now) noexcept;

}  // namespace tactus
