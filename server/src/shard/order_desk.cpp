#include "shard/order_desk.hpp"

namespace tactus {

bool is_for(const Admission& admission, const RoomAssignment& room) noexcept {
  if (!admission.claims) return lane_of(admission.session.id) == room.lane;
  const auto* assigned = std::get_if<RoomAssignment>(&admission.destination);
  return assigned != nullptr && assigned->id == room.id;
}

// An order for a room that has closed needs no answer, as placement has been told of that.
void OrderDesk::take(RoomOrder order, TimePoint now) {
  using enum RoomOrder::Kind;
  auto* hosted = rooms_->find(order.room.id);
  const bool needs_room = order.kind != open && order.kind != arrive && order.kind != steered_away;
  if (needs_room && hosted == nullptr) return;
  switch (order.kind) {
    case open: waiting_opens_.push_back(std::move(order)); return open_waiting_rooms(now);
    case message: return hosted->room.add_message(std::move(order));
    case kick:
      return answer(order,
                    {hosted->room.kick(order.name, order.data) ? BackendStatus::done : BackendStatus::no_such_player});
    case close: return hosted->room.close_for_backend(std::move(order.data));
    case replace_seat: return hosted->room.replace_seat(order.ticket);
    case depart: hosted->leaving = true; return;
    case arrive: return rooms_->take_in(std::move(order.moving));
    case steered_away: std::erase_if(departed_, [&](const auto& room) { return room.id == order.room.id; }); return;
  }
}

// An order for a room that is open waits for nothing, or that room might leave before its turn.
void OrderDesk::open_waiting_rooms(TimePoint now) {
  std::erase_if(waiting_opens_, [&](const RoomOrder& order) {
    if (rooms_->find(order.room.id) == nullptr && rooms_->headroom() == Headroom::unknown) return false;
    open_room(order, now);
    return true;
  });
}

void OrderDesk::open_room(const RoomOrder& order, TimePoint now) {
  if (const auto* hosted = rooms_->find(order.room.id))
    return answer(order, {.status = BackendStatus::already_done, .match_id = hosted->room.match_id()});
  if (rooms_->has_closed(order.room.id)) return;
  const auto opened = rooms_->open(order.room, order.data);
  if (std::holds_alternative<Reason>(opened)) return;
  auto& room = std::get<HostedRoom*>(opened)->room;
  room.stay_open_until(now + order.wait);
  answer(order, {.match_id = room.match_id()});
}

void OrderDesk::send_away(HostedRoom& hosted) {
  const auto id = departed_.emplace_back(hosted.assignment).id;
  context_->placement.tell({.kind = PlacementEvent::Kind::departed, .room = id, .moving = rooms_->give_up(hosted)});
}

bool OrderDesk::is_for_departed_room(const Admission& admission) const noexcept {
  return std::ranges::any_of(departed_, [&](const auto& room) { return is_for(admission, room); });
}

void OrderDesk::answer(const RoomOrder& order, BackendReply reply) const {
  context_->placement.tell({.kind = PlacementEvent::Kind::answered, .serial = order.serial, .reply = std::move(reply)});
}

}  // namespace tactus
