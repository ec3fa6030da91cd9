#pragma once

#include <map>

#include "shard/shard_rooms.hpp"

namespace tactus {

// A shard's side of giving rooms to another server. It alone decides whether a room has been given up: until it has
// closed the room as `moved`, the room can always play on.
class DepartingRooms {
 public:
  DepartingRooms(ShardContext& context, ShardRooms& rooms) : context_{&context}, rooms_{&rooms} {}

  void take(const RoomOrder& order, TimePoint now);
  // Lets the game's exceptions through.
  void after_tick(HostedRoom& hosted, TimePoint now);
  // Forgets those that have closed.
  void sweep();

  [[nodiscard]] bool empty() const noexcept { return departures_.empty(); }

 private:
  struct Departure {
    std::uint64_t serial = 0;
    std::optional<std::vector<Ticket>> offered_tickets;  // once its image is taken
    TimePoint next_frames;
    std::optional<TimePoint> freeze_by;  // once its clients are invited
    bool sends_state = false;
  };

  void carry_out(const HandOverOrder& step, HostedRoom& hosted, Departure& departure, TimePoint now);
  void offer(HostedRoom& hosted, Departure& departure);
  void freeze_if_ready(HostedRoom& hosted, Departure& departure, TimePoint now);
  void freeze(HostedRoom& hosted, const Departure& departure);
  void tell_frames(Room& room, const Departure& departure) const;
  void give_up(HostedRoom& hosted, const HandOverOrder& commit);
  void fail(HostedRoom& hosted, const Departure& departure, std::string why, TimePoint now);
  void stay(HostedRoom& hosted, TimePoint now);

  ShardContext* context_;
  ShardRooms* rooms_;
  std::map<RoomId, Departure> departures_;
};

}  // namespace tactus
