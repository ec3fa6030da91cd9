#include "shard/order_desk.hpp"

#include "util/current_error.hpp"
#include "util/text.hpp"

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
  const bool needs_room = order.kind != open && order.kind != wake && order.kind != recover && order.kind != arrive &&
                          order.kind != steered_away && order.kind != hand_over;
  if (needs_room && hosted == nullptr) return;
  if (hosted != nullptr && hosted->frozen && order.kind != hand_over)
    return hosted->held_orders.push_back(std::move(order));
  switch (order.kind) {
    case open:
    case wake: waiting_opens_.push_back(std::move(order)); return open_waiting_rooms(now);
    case recover: return rooms_->recover(order.room, *order.recovery);
    case message: return hosted->room.add_message(std::move(order));
    case kick:
      return answer(order,
                    {hosted->room.kick(order.name, order.data) ? BackendStatus::done : BackendStatus::no_such_player});
    case close: return hosted->room.close_for_backend(std::move(order.data));
    case save: return hosted->room.add_save(order);
    case replace_seat: return hosted->room.replace_seat(order.ticket);
    case hand_over: return take_hand_over(order, now);
    case depart: hosted->leaving = true; return;
    case arrive: return rooms_->take_in(std::move(order.moving));
    case steered_away: std::erase_if(departed_, [&](const auto& room) { return room.id == order.room.id; }); return;
  }
}

void OrderDesk::take_hand_over(const RoomOrder& order, TimePoint now) {
  if (order.step->kind >= HandOverOrder::Kind::stand_by) return arriving_->take(order);
  departing_->take(order, now);
  auto* hosted = rooms_->find(order.room.id);
  if (hosted == nullptr || hosted->frozen) return;
  for (auto& held : std::exchange(hosted->held_orders, {})) take(std::move(held), now);
}

bool OrderDesk::is_between_servers(Ticket ticket) const noexcept {
  const auto* seat = context_->tickets.seat_of(ticket);
  if (seat != nullptr) return seat->is_frozen();
  return arriving_->awaits(ticket) || std::ranges::any_of(rooms_->all(), [&](const auto& hosted) {
           return hosted->frozen && hosted->room.awaited(ticket);
         });
}

// An order for a room that is open waits for nothing, or that room might leave before its turn.
bool OrderDesk::must_wait(const RoomOrder& order) const noexcept {
  if (rooms_->find(order.room.id) != nullptr) return false;
  if (order.room.wakes && order.kind == RoomOrder::Kind::open) return !rooms_->has_closed(order.room.id);
  return rooms_->headroom() == Headroom::unknown;
}

void OrderDesk::open_waiting_rooms(TimePoint now) {
  const auto carry_out = [&](const RoomOrder& order) {
    if (must_wait(order)) return false;
    open_room(order, now);
    return true;
  };
  // An order may have waited for a later one.
  while (std::erase_if(waiting_opens_, carry_out) > 0) {
  }
}

void OrderDesk::open_room(const RoomOrder& order, TimePoint now) {
  if (auto* hosted = rooms_->find(order.room.id)) return open_again(*hosted, order, now);
  if (rooms_->has_closed(order.room.id)) return;
  if (order.room.wakes && !order.image) return rooms_->note_closed(order.room.id, Reason::none);
  try {
    const auto opened = order.image ? rooms_->open_image(order) : rooms_->open(order.room, order.data);
    if (std::holds_alternative<Reason>(opened)) return;
    auto& hosted = *std::get<HostedRoom*>(opened);
    hosted.save = order.name;
    hosted.room.stay_open_until(now + order.wait);
    answer(order, {.match_id = hosted.room.match_id()});
  } catch (...) {
    ++context_->counters.failed_loads;
    const auto& image = order.room.wakes ? order.room.name : order.name;
    answer(order, {BackendStatus::unusable_save, "cannot load " + quote(image) + ": " + current_error()});
    rooms_->note_closed(order.room.id, Reason::none);
  }
}

// To the backend, a sleeping room has been open all along.
void OrderDesk::open_again(HostedRoom& hosted, const RoomOrder& order, TimePoint now) const {
  if (order.image && hosted.save != order.name)
    return answer(order, {BackendStatus::name_in_use, "a room of that name is open, and is not from this save"});
  if (order.room.wakes) hosted.room.stay_open_until(now + order.wait);
  answer(order, {.status = BackendStatus::already_done, .match_id = hosted.room.match_id()});
}

void OrderDesk::send_away(HostedRoom& hosted) {
  const auto id = departed_.emplace_back(hosted.assignment).id;
  context_->placement.tell({.kind = PlacementEvent::Kind::departed, .room = id, .moving = rooms_->give_up(hosted)});
}

bool OrderDesk::is_for_departed_room(const Admission& admission) const noexcept {
  return std::ranges::any_of(departed_, [&](const auto& room) { return is_for(admission, room); });
}

void OrderDesk::answer(const RoomOrder& order, BackendReply reply) const {
  const auto kind = order.kind == RoomOrder::Kind::wake ? PlacementEvent::Kind::woke : PlacementEvent::Kind::answered;
  context_->placement.tell({.kind = kind,
                            .room = order.room.id,
                            .serial = order.serial,
                            .reply = std::move(reply),
                            .tick = order.image ? order.image->setup.tick : 0});
}

}  // namespace tactus
