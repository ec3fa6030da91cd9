#pragma once

#include "room/room.hpp"
#include "telemetry/overrun_attribution.hpp"
#include "telemetry/status.hpp"
#include "util/token_bucket.hpp"

namespace tactus {

// A room, with what its shard keeps about it.
struct HostedRoom {
  [[nodiscard]] double age_in_seconds(TimePoint now) const noexcept { return to_seconds(now - opened_at); }
  // Its mean share of the thread, once it is old enough to have one.
  [[nodiscard]] std::optional<double> load(TimePoint now) const noexcept {
    constexpr double seconds_for_a_mean = 0.1;
    if (age_in_seconds(now) < seconds_for_a_mean || !has_ticked) return std::nullopt;
    return to_seconds(record.busy) / age_in_seconds(now);
  }

  Room room;
  OverrunAttribution attribution;
  RoomAssignment assignment;
  std::size_t group = 0;                        // of the phase schedule
  TimePoint opened_at;                          // its time may have begun before, under a server that crashed
  Duration short_tick = std::chrono::hours{1};  // the least of its recent ticks' lengths
  bool has_ticked = false;
  bool idle_owed = false;
  bool closed = false;
  bool leaving = false;    // for another thread, after its next tick
  bool departing = false;  // for another server
  bool frozen = false;     // for the last moments of that
  bool settling = false;   // it has come from another server, which still waits for its players to follow
  RoomRecord record;
  // Each is sent a whole scene until they acknowledge it, so a crowd that came at once would take more than a tick has.
  TokenBucket newcomers{500, std::chrono::milliseconds{500}};
  TimePoint hosted_since = room.loop().origin();
  std::string save;                    // that it opened from, if any
  std::vector<RoomOrder> held_orders;  // while it is frozen; the router limits them
};

using HostedRooms = std::vector<std::shared_ptr<HostedRoom>>;

}  // namespace tactus
