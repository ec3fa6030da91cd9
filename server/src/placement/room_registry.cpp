#include "placement/room_registry.hpp"

#include "reason_table.hpp"

namespace tactus {
namespace {

// A booking lasts for longer than its admission, so that a room's name leads to one thread while anybody may come.
constexpr Duration booking_lifetime = 2 * handshake_lifetime;
constexpr std::size_t max_unanswered = 4 * max_half_open;

std::uint64_t name_hash(std::string_view name) noexcept {
  return BitReader{sha256({as_bytes(name)})}.bits(max_value_bits);
}

}  // namespace

RoomRegistry::RoomRegistry(const Settings& settings, LaneTable& lanes)
    : settings_{&settings},
      lanes_{&lanes},
      by_thread_(settings.threads),
      by_lane_(lanes.size() + 1U),
      retired_names_{max_retired_names * settings.threads},
      ended_seats_{max_ended_seats * settings.threads, ended_seat_lifetime} {}

RoomAssignment RoomRegistry::plan(RoomAssignment room, std::optional<std::string> first_audience) {
  room.id = ++last_room_;
  while (room.automatic && (room.name.empty() || by_name_.contains(room.name))) {
    room.name = "auto-" + std::to_string(++last_automatic_number_);
  }
  add(room);
  rooms_.at(room.id).first_audience = std::move(first_audience);
  return room;
}

void RoomRegistry::add(const RoomAssignment& room) {
  rooms_.emplace(room.id, Entry{room});
  by_name_.insert_or_assign(room.name, room.id);
  if (room.automatic) automatic_.insert(room.id);
  ++by_thread_[lanes_->thread_of(room.lane)].planned;
  ++by_lane_[room.lane];
}

void RoomRegistry::set_stage(Entry& entry, Stage stage) {
  if (entry.stage == Stage::closed) return;
  auto& count = by_thread_[lanes_->thread_of(entry.room.lane)];
  --(std::exchange(entry.stage, stage) == Stage::planned ? count.planned : count.open);
  if (stage == Stage::open) {
    ++count.open;
  } else {
    automatic_.erase(entry.room.id);
  }
}

void RoomRegistry::forget_if_unused(RoomId room) {
  auto& entry = rooms_.at(room);
  if (entry.bookings > 0 || entry.stage == Stage::open) return;
  set_stage(entry, Stage::closed);
  --by_lane_[entry.room.lane];  // only now, as delayed spectators stay on their thread after their room has closed
  if (named(entry.room.name) == &entry) by_name_.erase(entry.room.name);
  rooms_.erase(room);
}

void RoomRegistry::book(Ticket ticket, const Claims& claims, RoomId room, TimePoint now) {
  const auto [place, is_new] = bookings_.try_emplace(ticket, Booking{room, claims.spectator, Presence::overdue, now});
  if (!is_new) return;
  auto& booking = place->second;
  auto& entry = rooms_.at(room);
  ++entry.bookings;
  set_presence(booking, Presence::expected);
  expected_.push_back({ticket, now});
  // On an open server a name proves nothing, so it leads to nobody's seat.
  if (entry.room.automatic && !claims.spectator && !settings_->is_open())
    booking.indexed = by_player_.emplace(claims.subject, ticket);
}

void RoomRegistry::set_presence(Booking& booking, Presence presence) {
  auto& entry = rooms_.at(booking.room);
  auto& count = booking.spectator ? entry.spectators : entry.players;
  const auto before = std::exchange(booking.presence, presence);
  if (before != Presence::overdue) --(before == Presence::seated ? count.seated : count.expected);
  if (presence != Presence::overdue) ++(presence == Presence::seated ? count.seated : count.expected);
}

void RoomRegistry::cancel(Ticket ticket) {
  auto node = bookings_.extract(ticket);
  if (!node) return;
  auto& booking = node.mapped();
  set_presence(booking, Presence::overdue);
  if (booking.indexed) by_player_.erase(*booking.indexed);
  --rooms_.at(booking.room).bookings;
  forget_if_unused(booking.room);
}

RoomRegistry::Booking* RoomRegistry::unanswered(const Dated& dated) {
  const auto found = bookings_.find(dated.ticket);
  if (found == bookings_.end() || found->second.made != dated.made) return nullptr;
  return found->second.presence == Presence::seated ? nullptr : &found->second;
}

void RoomRegistry::expire(TimePoint now) {
  const auto has_expired = [&](const Ring<Dated>& queue, Duration lifetime) {
    return !queue.empty() && (queue.size() >= max_unanswered || now - queue.front().made > lifetime);
  };
  for (; has_expired(expected_, arrival_time); expected_.pop_front()) {
    auto* booking = unanswered(expected_.front());
    if (booking == nullptr) continue;
    set_presence(*booking, Presence::overdue);
    overdue_.push_back(expected_.front());
  }
  for (; has_expired(overdue_, booking_lifetime); overdue_.pop_front()) {
    if (unanswered(overdue_.front()) != nullptr) cancel(overdue_.front().ticket);
  }
}

// The player may have taken an empty seat in another room. After a stall or a flood, the booking and even the room may
// have been forgotten.
void RoomRegistry::arrive(const Admission& admission, TimePoint now) {
  const auto& room = std::get<RoomAssignment>(admission.destination);
  if (!rooms_.contains(room.id)) add(room);
  if (const auto booked = bookings_.find(admission.ticket); booked != bookings_.end() && booked->second.room != room.id)
    cancel(admission.ticket);
  book(admission.ticket, *admission.claims, room.id, now);
  set_presence(bookings_.at(admission.ticket), Presence::seated);
  if (!admission.claims->spectator) set_stage(rooms_.at(room.id), Stage::open);
  note_session(admission.ticket, admission.session.id);
}

void RoomRegistry::note_session(Ticket ticket, SessionId session) {
  auto& booking = bookings_.at(ticket);
  const auto lane = at(booking.room).room.lane;
  booking.stray_session = tactus::lane_of(session) != lane ? std::optional{session} : std::nullopt;
  if (lanes_->thread_of_session(session) != lanes_->thread_of(lane)) pin_strays();
}

void RoomRegistry::pin_strays() {
  LaneTable::Pins pins;
  for (const auto& [ticket, booking] : bookings_) {
    if (!booking.stray_session) continue;
    const auto thread = lanes_->thread_of(at(booking.room).room.lane);
    if (lanes_->thread_of(tactus::lane_of(*booking.stray_session)) != thread) pins[*booking.stray_session] = thread;
  }
  lanes_->set_pins(std::move(pins));
}

void RoomRegistry::move(RoomId room, std::size_t thread) {
  const auto lane = at(room).room.lane;
  --by_thread_[lanes_->thread_of(lane)].open;
  ++by_thread_[thread].open;
  lanes_->move(lane, thread);
  pin_strays();
}

void RoomRegistry::release(RoomId room, bool has_opened) {
  auto& entry = rooms_.at(room);
  if (has_opened) set_stage(entry, Stage::open);
  --entry.bookings;
  forget_if_unused(room);
}

void RoomRegistry::leave(Ticket ticket, Reason reason, std::size_t thread, TimePoint now) {
  // A client that did not hear of the end will try to resume, and the seat's thread can tell it why not.
  const bool is_known = is_booked(ticket) || ended_seats_.find(ticket, now) != nullptr;
  if (is_known && reason != Reason::left && !is_refusal(reason)) ended_seats_.put(ticket, thread, now);
  cancel(ticket);
}

void RoomRegistry::close(RoomId room, Reason reason) {
  const auto found = rooms_.find(room);
  if (found == rooms_.end()) return;
  auto& entry = found->second;
  // On an open server anybody may name any room, so a name that ended is simply used again.
  if (is_final(reason) && !entry.room.automatic && !settings_->is_open()) retire(entry.room.name);
  set_stage(entry, Stage::closed);
  forget_if_unused(room);
}

void RoomRegistry::retire(std::string_view name) { retire_hash(name_hash(name)); }

void RoomRegistry::retire_hash(std::uint64_t hash) {
  if (retired_names_.size() == max_retired_names * settings_->threads) retired_names_.pop_front();
  retired_names_.push_back(hash);
}

std::vector<std::uint64_t> RoomRegistry::retired_names() const {
  std::vector<std::uint64_t> hashes(retired_names_.size());
  for (std::size_t index = 0; index < hashes.size(); ++index) hashes[index] = retired_names_[index];
  return hashes;
}

// Two servers that take turns would otherwise double the list each time.
void RoomRegistry::retire_hashes(const std::vector<std::uint64_t>& hashes) {
  auto known = retired_names();
  std::ranges::sort(known);
  for (const auto hash : hashes) {
    if (!std::ranges::binary_search(known, hash)) retire_hash(hash);
  }
}

std::vector<RoomAssignment> RoomRegistry::open_rooms() const {
  std::vector<RoomAssignment> open;
  for (const auto& [id, entry] : rooms_) {
    if (entry.stage == Stage::open) open.push_back(entry.room);
  }
  return open;
}

std::vector<std::string> RoomRegistry::names_in_use() const {
  std::vector<std::string> names;
  for (const auto& [id, entry] : rooms_) {
    if (entry.stage != Stage::closed) names.push_back(entry.room.name);
  }
  return names;
}

const RoomAssignment* RoomRegistry::open_room(RoomId room) const {
  const auto found = rooms_.find(room);
  return found != rooms_.end() && found->second.stage == Stage::open ? &found->second.room : nullptr;
}

const RoomRegistry::Entry* RoomRegistry::named(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : &at(found->second);
}

const RoomRegistry::Entry* RoomRegistry::room_of(const std::string& player, bool or_expected) const {
  const Entry* expected = nullptr;
  for (auto [next, end] = by_player_.equal_range(player); next != end; ++next) {
    const auto& booking = bookings_.at(next->second);
    const auto& entry = at(booking.room);
    if (entry.stage == Stage::closed) continue;
    if (booking.presence == Presence::seated) return &entry;
    if (booking.presence == Presence::expected && or_expected) expected = &entry;
  }
  return expected;
}

bool RoomRegistry::is_retired(std::string_view name) const noexcept {
  const auto hash = name_hash(name);
  for (std::size_t index = 0; index < retired_names_.size(); ++index) {
    if (retired_names_[index] == hash) return true;
  }
  return false;
}

std::optional<Lane> RoomRegistry::lane_of(Ticket ticket, TimePoint now) {
  if (const auto found = bookings_.find(ticket); found != bookings_.end()) return at(found->second.room).room.lane;
  const auto* thread = ended_seats_.find(ticket, now);
  for (Lane lane = 1; thread != nullptr && lane <= lanes_->size(); ++lane) {
    if (lanes_->thread_of(lane) == *thread) return lane;
  }
  return std::nullopt;
}

}  // namespace tactus
