#pragma once

#include "shard/order_desk.hpp"
#include "util/recent_table.hpp"

namespace tactus {

// Gives each datagram to its seat. The first of a session makes that seat, or resumes it.
class Dispatcher {
 public:
  Dispatcher(ShardContext& context, ShardRooms& rooms, OrderDesk& orders, ClosingSessions& closing)
      : context_{&context}, rooms_{&rooms}, orders_{&orders}, closing_{&closing} {}

  // Keeps the admissions, and passes on the orders.
  void take_errands(TimePoint now);
  // Returns why the datagram was not used, if it was not.
  [[nodiscard]] std::optional<Drop> dispatch(const Datagram& datagram, TimePoint now);

 private:
  [[nodiscard]] std::optional<Drop> join(Admission admission, const Datagram& datagram, TimePoint now);
  void hand_back_admissions_for(const RoomAssignment& room);
  void tell(PlacementEvent::Kind kind, const Admission& admission) const;
  void prefer_empty_seat(RoomAssignment& assigned, const Claims& claims) const;
  [[nodiscard]] bool is_misplaced(const RoomAssignment& assigned, const Claims& claims) const noexcept;
  [[nodiscard]] std::variant<HostedRoom*, Reason> enter(const RoomAssignment& assigned, const Claims& claims);
  [[nodiscard]] bool take_back(Admission admission, const Datagram& datagram);
  [[nodiscard]] std::optional<Drop> resume(const Admission& admission, const Datagram& datagram, TimePoint now);

  ShardContext* context_;
  ShardRooms* rooms_;
  OrderDesk* orders_;
  ClosingSessions* closing_;
  RecentTable<SessionId, Admission> admissions_{max_half_open, handshake_lifetime};
};

}  // namespace tactus
