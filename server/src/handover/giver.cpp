#include "handover/giver.hpp"

namespace tactus {
namespace {

// Each image is a copy of a state on a tick thread, and a burst on the link.
constexpr std::size_t max_preparing = 8;
constexpr std::size_t max_undecided = 64;
constexpr std::size_t max_outgoing = 4096;
// However short the drain is.
constexpr Duration least_exodus_time = std::chrono::seconds{5};

}  // namespace

Giver::~Giver() {
  for (auto& room : rooms_) room.finish_with({BackendStatus::draining, "the server stopped"});
}

std::optional<std::string> Giver::why_not_possible() const {
  if (!context_->settings.game.saves) return "the game does not have save and load";
  return std::nullopt;
}

void Giver::give_room(BackendRequest request, const RoomAssignment& room, TimePoint now) {
  if (const auto fault = why_not_possible()) return request.reply({BackendStatus::invalid, *fault});
  if (is_giving(room.id)) return request.reply({BackendStatus::busy, "the room is being handed over already"});
  if (count_up_to(Stage::committing) >= max_undecided || rooms_.size() >= max_outgoing)
    return request.reply({BackendStatus::busy, "too many rooms are being handed over"});
  rooms_.emplace_back(*context_, room, request.name, context_->links.find_heir(request.name), std::move(request.reply),
                      now);
}

void Giver::give_all(const BackendRequest& request, TimePoint now) {
  context_->links.log(
      {.message = "handing over", .fields = {{"heir", request.name}, {"seconds", to_seconds(request.wait)}}});
  const auto drain_deadline = std::min(now + request.wait, this->drain_deadline().value_or(TimePoint::max()));
  auto& exodus = exodus_.emplace(Exodus{request.name, context_->links.find_heir(request.name), drain_deadline,
                                        std::max(drain_deadline, now + least_exodus_time)});
  exodus.why_unreachable = why_not_possible().value_or("");
  if (exodus.why_unreachable.empty()) exodus.names.emplace(*context_, exodus.lookup, now);
}

bool Giver::receive(const Datagram& datagram) {
  return std::ranges::any_of(rooms_, [&](auto& room) { return room.receive(datagram); }) ||
         (exodus_ && exodus_->names && exodus_->names->receive(datagram));
}

void Giver::follow(std::uint64_t serial, HandOverNews news, TimePoint now) {
  if (const auto room = std::ranges::find(rooms_, serial, &OutgoingRoom::serial); room != rooms_.end())
    room->follow(std::move(news), now);
}

void Giver::follow(ImageNews news, TimePoint now) {
  if (const auto room = std::ranges::find(rooms_, news.serial, &OutgoingRoom::serial); room != rooms_.end())
    room->follow(std::move(news), now);
}

void Giver::on_closed(RoomId room, Reason reason, TimePoint now) {
  for (auto& outgoing : rooms_) {
    if (outgoing.room() == room && (outgoing.stage() < Stage::cancelled)) outgoing.on_closed(reason, now);
  }
}

std::optional<TimePoint> Giver::serve(bool expects_rooms, TimePoint now) {
  const bool has_more = exodus_ && (begin_next_rooms(now) || (expects_rooms && now < exodus_->deadline));
  for (auto& room : rooms_) {
    if (exodus_ && now >= exodus_->deadline) room.cancel("the time to drain is up", now);
    room.serve(now);
    if (exodus_ && exodus_->serials.contains(room.serial()) && !room.why_unreachable().empty())
      exodus_->why_unreachable = room.why_unreachable();
  }
  rooms_.remove_if([](const auto& room) { return room.stage() == Stage::finished; });
  if (!exodus_) return std::nullopt;

  if (exodus_->names) send_room_names(now);
  const bool is_done = !has_more && !exodus_->names && rooms_.empty();
  // A commit may be waiting for a disk that hangs.
  if (!is_done && now < exodus_->deadline + OutgoingRoom::straggler_time) return std::nullopt;
  return std::max(std::exchange(exodus_, std::nullopt)->drain_deadline, now);
}

bool Giver::begin_next_rooms(TimePoint now) {
  auto& exodus = *exodus_;
  const auto is_full = [this] {
    return count_up_to(Stage::preparing) >= max_preparing || count_up_to(Stage::committing) >= max_undecided;
  };
  if (is_full()) return true;
  for (const auto& room : context_->placement.registry().open_rooms()) {
    if (is_full()) return true;
    if (is_giving(room.id) || !exodus.tried.insert(room.id).second) continue;
    auto& outgoing = rooms_.emplace_back(
        *context_, room, exodus.heir, exodus.lookup, [](const BackendReply&) {}, now);
    if (!exodus.why_unreachable.empty()) outgoing.cancel(exodus.why_unreachable, now);
    exodus.serials.insert(outgoing.serial());
  }
  return false;
}

// If they do not arrive, the heir is as any other server that has not heard of those matches.
void Giver::send_room_names(TimePoint now) try {
  auto& exodus = *exodus_;
  exodus.names->connect(now);
  auto* link = exodus.names->link();
  if (link == nullptr) return;
  if (!std::exchange(exodus.has_sent_names, true))
    link->send(peer::RoomNames{context_->placement.registry().retired_names(), context_->placement.names_in_use()});
  link->flush(now, context_->links.send);
  if (link->backlog_bytes() == 0 || link->is_silent(now) || now >= exodus.deadline) exodus.names.reset();
} catch (const std::runtime_error&) {
  exodus_->names.reset();
}

void Giver::abandon(TimePoint now) {
  for (auto& room : rooms_) room.abandon(now);
  rooms_.clear();
}

std::size_t Giver::count_up_to(Stage stage) const noexcept {
  return static_cast<std::size_t>(
      std::ranges::count_if(rooms_, [&](const auto& room) { return room.stage() <= stage; }));
}

bool Giver::is_giving(RoomId room) const noexcept {
  return std::ranges::any_of(rooms_,
                             [&](const auto& one) { return one.room() == room && one.stage() <= Stage::committing; });
}

bool Giver::is_offering(const std::string& match_id) const noexcept {
  return std::ranges::any_of(
      rooms_, [&](const auto& one) { return one.stage() < Stage::committing && one.match_id() == match_id; });
}

}  // namespace tactus
