#include "shard/dispatcher.hpp"

#include "packets/server_packet.hpp"

namespace tactus {
namespace {

// Nobody acknowledges the refusal of a resume. If all are lost, the client asks again.
constexpr int refusal_repeats = 3;

}  // namespace

void Dispatcher::take_errands(TimePoint now) {
  for (std::size_t count = 0; count < max_half_open; ++count) {
    auto errand = context_->placement.next_errand();
    if (!errand) break;
    if (auto* admission = std::get_if<Admission>(&*errand)) {
      const auto id = admission->session.id;
      admissions_.put(id, std::move(*admission), now);
      continue;
    }
    auto& order = std::get<RoomOrder>(*errand);
    if (order.kind == RoomOrder::Kind::steered_away) hand_back_admissions_for(order.room);
    orders_->take(std::move(order), now);
  }
}

void Dispatcher::hand_back_admissions_for(const RoomAssignment& room) {
  admissions_.erase_if([&](const Admission& admission) {
    if (!is_for(admission, room)) return false;
    tell(PlacementEvent::Kind::misplaced, admission);
    return true;
  });
}

void Dispatcher::tell(PlacementEvent::Kind kind, const Admission& admission) const {
  context_->placement.tell({kind, std::make_unique<Admission>(admission)});
}

std::optional<Drop> Dispatcher::dispatch(const Datagram& datagram, TimePoint now) {
  const auto id = session_of(datagram.bytes);
  auto seats = context_->sessions.find(id);
  // Its admission or its room may have only just come.
  if (seats.empty()) {
    take_errands(now);
    seats = context_->sessions.find(id);
  }
  std::optional<Drop> drop = Drop::unknown_session;
  for (auto* seat : seats) {
    drop = seat->receive(datagram);
    if (drop != Drop::unauthenticated) return drop;
  }

  const auto* admission = admissions_.find(id, now);
  if (admission == nullptr && !context_->signposts.answer(datagram)) return drop;
  if (admission == nullptr) {
    context_->socket.flush();
    return std::nullopt;
  }
  if (orders_->is_for_departed_room(*admission)) return std::nullopt;  // the client asks again
  return admission->claims ? join(*admission, datagram, now) : resume(*admission, datagram, now);
}

// Wherever this returns without a seat, the client asks again.
std::optional<Drop> Dispatcher::join(Admission admission, const Datagram& datagram, TimePoint now) {
  const auto& claims = *admission.claims;
  auto* assigned = std::get_if<RoomAssignment>(&admission.destination);
  if (assigned != nullptr) prefer_empty_seat(*assigned, claims);
  const auto hand_back = [&] {
    tell(PlacementEvent::Kind::misplaced, admission);
    admissions_.erase(admission.session.id);
    return std::nullopt;
  };
  if (assigned != nullptr && is_misplaced(*assigned, claims)) return hand_back();
  const auto* hosted = assigned != nullptr ? rooms_->find(assigned->id) : nullptr;
  if (hosted != nullptr ? hosted->frozen || !hosted->newcomers.has_token(now) : assigned != nullptr && assigned->wakes)
    return std::nullopt;
  const bool opens_a_room = assigned != nullptr && !claims.spectator && hosted == nullptr;
  const auto headroom = opens_a_room ? rooms_->headroom() : Headroom::enough;
  if (headroom == Headroom::unknown) return std::nullopt;
  // Another thread may be free.
  if (headroom == Headroom::none && context_->settings.threads > 1 &&
      !std::exchange(admission.has_met_overload, true)) {
    rooms_->note_closed(assigned->id, Reason::overloaded);
    return hand_back();
  }

  auto seat = std::make_unique<Seat>(*context_, admission);
  if (const auto drop = seat->receive(datagram)) return drop;
  if (assigned == nullptr) {
    closing_->add(std::move(seat), std::get<Goodbye>(admission.destination));
  } else {
    tell(PlacementEvent::Kind::arrived, admission);
    const auto room = enter(*assigned, claims);
    if (const auto* refusal = std::get_if<Reason>(&room)) {
      closing_->add(std::move(seat), {*refusal});
    } else {
      auto& entered = *std::get<HostedRoom*>(room);
      entered.newcomers.take(now);
      entered.room.admit(std::move(seat), claims);
    }
  }
  admissions_.erase(session_of(datagram.bytes));
  return std::nullopt;
}

// Those for whom placement kept a seat may never come. So a player who named no room, and whose own is not ready for
// them, takes such a seat, and leaves nobody waiting alone.
void Dispatcher::prefer_empty_seat(RoomAssignment& assigned, const Claims& claims) const {
  if (!claims.room.empty() || claims.spectator) return;
  if (rooms_->find(assigned.id) != nullptr && !is_misplaced(assigned, claims)) return;
  if (const auto* hosted = rooms_->automatic_room_for(claims.subject)) assigned = hosted->assignment;
}

// A player who named a full room is refused by it. One who named none can be given another.
bool Dispatcher::is_misplaced(const RoomAssignment& assigned, const Claims& claims) const noexcept {
  const auto* hosted = rooms_->find(assigned.id);
  if (hosted == nullptr) return rooms_->has_closed(assigned.id);
  const auto& roster = hosted->room.roster();
  return claims.room.empty() && !claims.spectator && !roster.has_space() && !roster.holds_seat_for(claims.subject);
}

std::variant<HostedRoom*, Reason> Dispatcher::enter(const RoomAssignment& assigned, const Claims& claims) {
  if (auto* hosted = rooms_->find(assigned.id)) return hosted;
  if (claims.spectator) return Reason::no_such_room;
  return rooms_->open(assigned, claims.match);
}

// Gives a client its seat from before a crash, if a room awaits it.
bool Dispatcher::take_back(Admission admission, const Datagram& datagram) {
  for (const auto& hosted : rooms_->all()) {
    if (hosted->closed || !(admission.claims = hosted->room.awaited(admission.ticket))) continue;
    auto seat = std::make_unique<Seat>(*context_, admission);
    context_->tickets.hold(admission.ticket, *seat);  // for a later attempt that comes before its seating
    static_cast<void>(seat->receive(datagram));
    hosted->room.admit(std::move(seat), *admission.claims);
    return true;
  }
  return false;
}

std::optional<Drop> Dispatcher::resume(const Admission& admission, const Datagram& datagram, TimePoint now) {
  if (orders_->is_between_servers(admission.ticket)) return std::nullopt;  // the client asks again
  Connection connection{admission.session};
  DatagramBuffer buffer;
  const auto opened = connection.open(datagram.bytes, buffer, datagram.arrival);
  if (const auto* drop = std::get_if<Drop>(&opened)) return *drop;

  // Once only, since a second connection with these keys would use the first one's nonces.
  const auto used = admission;
  admissions_.erase(used.session.id);
  if (auto* seat = context_->tickets.seat_of(used.ticket)) return seat->resume(used, datagram);
  if (used.session.follows_recovery && take_back(used, datagram)) return std::nullopt;

  const auto reason = context_->tickets.why_void(used.ticket, now);
  if (reason == Reason::moved) {
    context_->signposts.add_connection(used.ticket, std::move(connection), used.route, now);
  } else {
    auto out = connection.begin(buffer, now);
    write_server_packet(out, {.refusal = reason});
    const auto refusal = connection.seal(buffer, out, now);
    for (int count = 0; count < refusal_repeats; ++count) context_->send(used.route, refusal);
  }
  context_->socket.flush();
  return std::nullopt;
}

}  // namespace tactus
