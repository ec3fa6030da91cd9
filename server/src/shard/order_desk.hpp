#pragma once

#include "shard/arriving_rooms.hpp"
#include "shard/departing_rooms.hpp"

namespace tactus {

// Carries out the orders for a shard's rooms, between their ticks.
class OrderDesk {
 public:
  OrderDesk(ShardContext& context, ShardRooms& rooms, DepartingRooms& departing, ArrivingRooms& arriving)
      : context_{&context}, rooms_{&rooms}, departing_{&departing}, arriving_{&arriving} {}

  void take(RoomOrder order, TimePoint now);
  // Opens the rooms that were waiting for the newest to show what they cost.
  void open_waiting_rooms(TimePoint now);
  // For a room that is `leaving`, just after its tick.
  void send_away(HostedRoom& hosted);

  // Whether the admission is for a room that has left, and whose datagrams may still be steered here.
  [[nodiscard]] bool is_for_departed_room(const Admission& admission) const noexcept;
  // Whether that ticket's seat is on its way from one server to another, so that its resume must wait.
  [[nodiscard]] bool is_between_servers(Ticket ticket) const noexcept;

 private:
  void take_hand_over(const RoomOrder& order, TimePoint now);
  void open_room(const RoomOrder& order, TimePoint now);
  void open_again(HostedRoom& hosted, const RoomOrder& order, TimePoint now) const;
  [[nodiscard]] bool must_wait(const RoomOrder& order) const noexcept;
  void answer(const RoomOrder& order, BackendReply reply = {}) const;

  ShardContext* context_;
  ShardRooms* rooms_;
  DepartingRooms* departing_;
  ArrivingRooms* arriving_;
  std::vector<RoomOrder> waiting_opens_;  // the router limits them, and a room wakes once at a time
  std::vector<RoomAssignment> departed_;
};

// A resume names no room, but has its room's lane.
[[nodiscard]] bool is_for(const Admission& admission, const RoomAssignment& room) noexcept;

}  // namespace tactus
