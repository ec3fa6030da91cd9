#include "shard/room_costs.hpp"

#include <algorithm>
#include <cmath>

namespace tactus {
namespace {

// Until a room has shown that it takes more, each of its seats is given this much of a step.
constexpr Duration least_seat_cost = std::chrono::microseconds{10};
// About what a tick takes longer for being the first after a sleep.
constexpr Duration cold_start_cost = std::chrono::microseconds{200};
// With rooms that are large, the one that takes the load past `max_load` could take it past all there is.
constexpr double full_load = 0.95;

}  // namespace

// The load is smoothed over a second, so it shows little of a room that is younger. That room's own mean makes up for
// it. A room that has no mean yet is taken to be like the others, but only makes joins wait.
Headroom headroom(const HostedRooms& rooms, double load, double max_load, TimePoint now) noexcept {
  if (max_load >= 1 || rooms.empty()) return Headroom::enough;
  double tried_rooms = 0;
  double tried_load = 0;
  for (const auto& hosted : rooms) {
    const auto mean = hosted->load(now);
    if (!mean) continue;
    load += *mean * std::exp(-hosted->age_in_seconds(now));
    ++tried_rooms;
    tried_load += *mean;
  }
  const auto room_load = tried_load / std::max(tried_rooms, 1.0);
  const auto limit = std::min(max_load, std::max(max_load, full_load) - room_load);
  if (load > limit) return Headroom::none;
  const auto untried_rooms = static_cast<double>(rooms.size()) - tried_rooms;
  return tried_rooms > 0 && load + untried_rooms * room_load <= limit ? Headroom::enough : Headroom::unknown;
}

// It errs low, as a room that is a little late costs nothing and a gap costs a sleep. A room that has no mean yet is
// taken to be like the one opened before it, which may have been ticking alone.
PhaseSchedule phase_schedule(const HostedRooms& rooms, const Settings& settings, TimePoint now) noexcept {
  const auto least = least_seat_cost * static_cast<std::int64_t>(settings.options.room_size);
  PhaseSchedule times{settings.slot};
  Duration guess{};
  for (const auto& hosted : rooms) {
    const bool tried = hosted->load(now).has_value();
    if (tried) guess = hosted->short_tick - cold_start_cost;
    times.add(hosted->group, std::max(tried ? hosted->short_tick : guess, least));
  }
  return times;
}

}  // namespace tactus
