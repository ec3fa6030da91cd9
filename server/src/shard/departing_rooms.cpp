#include "shard/departing_rooms.hpp"

#include "util/current_error.hpp"

namespace tactus {
namespace {

constexpr Duration frames_interval = std::chrono::milliseconds{50};
// Whoever has not reached the heir by then follows afterwards.
constexpr Duration longest_invitation = std::chrono::seconds{2};
constexpr const char* has_old_client = "a client of release 0.1 is in it, and cannot be redirected";

template <class Predicate>
bool has_seat(Room& room, Predicate is_such) {
  bool any = false;
  room.each_seat([&](const Seat& seat) { any |= is_such(seat); });
  return any;
}

bool cannot_move(const Seat& seat) { return !seat.can_move(); }

}  // namespace

void DepartingRooms::take(const RoomOrder& order, TimePoint now) {
  using enum HandOverOrder::Kind;
  auto* hosted = rooms_->find(order.room.id);
  if (order.step->kind == offer && hosted != nullptr) {
    departures_[order.room.id] = {order.serial};
    hosted->departing = true;
  }
  const auto found = departures_.find(order.room.id);
  if (hosted != nullptr && found != departures_.end() && found->second.serial == order.serial)
    carry_out(*order.step, *hosted, found->second, now);
}

void DepartingRooms::carry_out(const HandOverOrder& step, HostedRoom& hosted, Departure& departure, TimePoint now) {
  auto& room = hosted.room;
  switch (step.kind) {
    case HandOverOrder::Kind::send_state:
      departure.sends_state = true;
      try {
        if (hosted.frozen) freeze(hosted, departure);
      } catch (...) {
        rooms_->close(hosted, {Reason::room_crashed}, current_error());
      }
      return;
    case HandOverOrder::Kind::invite:
      if (web_address_in(step.notice.address).empty() && has_seat(room, std::mem_fn(&Seat::is_in_browser)))
        return fail(hosted, departure, "it has a player in a browser, and the heir has no gateway", now);
      departure.freeze_by = now + longest_invitation;
      return room.each_seat([&](Seat& seat) {
        if (std::ranges::binary_search(*departure.offered_tickets, seat.ticket())) seat.invite_to(step.notice);
      });
    case HandOverOrder::Kind::stay: return stay(hosted, now);
    case HandOverOrder::Kind::commit: return give_up(hosted, step);
    default: return;
  }
}

void DepartingRooms::after_tick(HostedRoom& hosted, TimePoint now) {
  const auto found = departures_.find(hosted.assignment.id);
  if (found == departures_.end()) return;
  auto& departure = found->second;
  if (has_seat(hosted.room, cannot_move)) return fail(hosted, departure, has_old_client, now);
  if (!departure.offered_tickets) return offer(hosted, departure);
  if (now >= departure.next_frames) {
    departure.next_frames = now + frames_interval;
    tell_frames(hosted.room, departure);
  }
  if (departure.freeze_by) freeze_if_ready(hosted, departure, now);
}

void DepartingRooms::offer(HostedRoom& hosted, Departure& departure) {
  auto& room = hosted.room;
  auto& tickets = departure.offered_tickets.emplace();
  room.each_seat([&](const Seat& seat) { tickets.push_back(seat.ticket()); });
  std::ranges::sort(tickets);
  room.begin_logging();
  context_->placement.tell_of_hand_over(
      departure.serial,
      {.kind = HandOverNews::Kind::image, .image = std::make_shared<RoomImage>(room.image(/*with_state=*/true))});
}

void DepartingRooms::tell_frames(Room& room, const Departure& departure) const {
  context_->placement.tell_of_hand_over(
      departure.serial, {.kind = HandOverNews::Kind::frames, .tick = room.tick(), .frames = room.take_frames()});
}

// No one client can keep a room from moving, but if none can reach the heir, it is the heir that is at fault.
void DepartingRooms::freeze_if_ready(HostedRoom& hosted, Departure& departure, TimePoint now) {
  const auto is_on_its_way = [&](const Seat& seat) {
    return seat.is_answering() && !seat.has_reached_heir() &&
           std::ranges::binary_search(*departure.offered_tickets, seat.ticket());
  };
  if (has_seat(hosted.room, is_on_its_way)) {
    if (now < *departure.freeze_by) return;
    if (!has_seat(hosted.room, std::mem_fn(&Seat::has_reached_heir)))
      return fail(hosted, departure, "none of its players could reach the heir within 2 s", now);
  }
  if (hosted.room.can_freeze()) freeze(hosted, departure);
}

void DepartingRooms::freeze(HostedRoom& hosted, const Departure& departure) {
  auto& room = hosted.room;
  tell_frames(room, departure);
  hosted.frozen = true;
  context_->placement.tell_of_hand_over(departure.serial,
                                        {.kind = HandOverNews::Kind::stopped,
                                         .image = std::make_shared<RoomImage>(room.image(departure.sends_state)),
                                         .live = room.freeze()});
}

void DepartingRooms::give_up(HostedRoom& hosted, const HandOverOrder& commit) {
  const auto way = std::make_shared<const Redirect>(commit.redirect);
  hosted.room.each_seat([&](Seat& seat) { seat.leave_signpost(way); });
  context_->socket.flush();
  rooms_->close(hosted, {Reason::moved, commit.address});
}

void DepartingRooms::fail(HostedRoom& hosted, const Departure& departure, std::string why, TimePoint now) {
  context_->placement.tell_of_hand_over(departure.serial, {HandOverNews::Kind::failed, std::move(why)});
  stay(hosted, now);
}

void DepartingRooms::stay(HostedRoom& hosted, TimePoint now) {
  departures_.erase(hosted.assignment.id);
  hosted.room.end_logging();
  hosted.departing = false;
  if (std::exchange(hosted.frozen, false)) rooms_->thaw(hosted, now);
}

void DepartingRooms::sweep() {
  std::erase_if(departures_, [this](const auto& one) { return rooms_->find(one.first) == nullptr; });
}

}  // namespace tactus
