#include "coordinator/request_router.hpp"

#include "util/text.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_waiters_per_message = 16;

BackendReply too_many() { return {BackendStatus::busy, "too many requests are waiting for their rooms"}; }

BackendReply not_opened(const Goodbye& refusal) {
  using enum BackendStatus;
  const auto reply = [&](BackendStatus status) {
    return BackendReply{status, refusal.text.empty() ? std::string{describe(refusal.reason)} : refusal.text};
  };
  switch (refusal.reason) {
    case Reason::draining:
    case Reason::server_stopped: return reply(draining);
    case Reason::server_full: return reply(server_full);
    case Reason::overloaded: return reply(overloaded);
    case Reason::room_crashed: return reply(room_crashed);
    case Reason::none:
    case Reason::room_empty: return {busy, "a room of that name was just closing"};
    default: return reply(already_ended);
  }
}

RoomOrder::Kind order_for(RequestKind kind) noexcept {
  using enum RoomOrder::Kind;
  switch (kind) {
    case RequestKind::send_message: return message;
    case RequestKind::kick: return kick;
    case RequestKind::close_room: return close;
    case RequestKind::save_room: return save;
    default: return open;
  }
}

}  // namespace

RequestRouter::~RequestRouter() {
  for (auto& [serial, pending] : pending_) reply_to(pending, {BackendStatus::draining, "the server stopped"});
}

void RequestRouter::submit(BackendRequest request, TimePoint now) {
  Pending pending{.waiters = {{std::move(request.reply), now + patience}}};
  pending.request = std::move(request);
  if (const auto reply = route(pending, now)) reply_to(pending, *reply);
}

std::optional<BackendReply> RequestRouter::route(Pending& pending, TimePoint now) {
  auto& request = pending.request;
  if (auto fault = tidy_or_find_fault(request)) return BackendReply{BackendStatus::invalid, std::move(*fault)};
  if (request.kind == RequestKind::send_message && !settings_->room_features.has(Feature::backend_messages))
    return BackendReply{BackendStatus::invalid, "the game has not declared GameFeature::backend_messages"};
  if (request.names_a_save() && !settings_->game.saves)
    return BackendReply{BackendStatus::invalid, "the game does not have save and load"};
  if (request.kind == RequestKind::open_save) return read_save(pending);
  if (request.kind == RequestKind::open_room) return route_open(pending, now);

  const auto* entry = placement_->registry().named(request.room);
  if (entry == nullptr || entry->stage != RoomRegistry::Stage::open) return reply_for_no_room(request, now);
  return request.kind == RequestKind::send_message ? route_message(pending, entry->room) : send(pending, entry->room);
}

BackendReply RequestRouter::reply_for_no_room(const BackendRequest& request, TimePoint now) {
  const auto* data =
      last_messages_.find(MessageMark::hash_of(request.room, as_text(MessageMark::hash_of(request.name))), now);
  if (request.kind == RequestKind::send_message && data != nullptr && *data == MessageMark::hash_of(request.data))
    return {BackendStatus::already_done};
  if (placement_->sleeping_rooms().contains(request.room))
    return {BackendStatus::no_such_room, "the room " + quote(request.room) + " is asleep: open it first"};
  const auto* entry = placement_->registry().named(request.room);
  if (entry != nullptr && entry->room.inherited && entry->stage == RoomRegistry::Stage::planned)
    return {BackendStatus::busy, "the room is on its way here from another server"};
  if (const auto* heir = placement_->heir_of(request.room, now))
    return {.status = BackendStatus::moved,
            .error = "the room has moved to another server",
            .address = heir->for_backend,
            .web_address = heir->web_address()};
  return {BackendStatus::no_such_room, "no room named " + quote(request.room) + " is open"};
}

std::optional<BackendReply> RequestRouter::read_save(Pending& pending) {
  if (pending_.size() >= max_pending) return too_many();
  ask_keeper_({ImageTask::Kind::read_save, pending.request.name, ++last_serial_});
  pending_.emplace(last_serial_, std::move(pending));
  return std::nullopt;
}

void RequestRouter::on_save_read(ImageNews news, TimePoint now) {
  auto pending = take_pending(news.serial, /*has_opened=*/false);
  pending.image = std::move(news.image);
  if (const auto reply = pending.image ? route_open(pending, now) : news.reply) reply_to(pending, *reply);
}

std::optional<BackendReply> RequestRouter::route_open(Pending& pending, TimePoint now) {
  if (pending.image && placement_->sleeping_rooms().contains(pending.request.room))
    return BackendReply{BackendStatus::name_in_use, "a room of that name is asleep, or has woken"};
  const auto destination = placement_->place_room(pending.request.room, now);
  if (const auto* refusal = std::get_if<Goodbye>(&destination))
    return refusal->reason == Reason::moved ? reply_for_no_room(pending.request, now) : not_opened(*refusal);
  const auto& room = std::get<RoomAssignment>(destination);
  auto reply = send(pending, room);
  if (reply) placement_->registry().release(room.id, /*has_opened=*/false);
  return reply;
}

std::optional<BackendReply> RequestRouter::route_message(Pending& pending, const RoomAssignment& room) {
  const auto id = MessageMark::hash_of(pending.request.name);
  const auto data = MessageMark::hash_of(pending.request.data);
  auto& state = rooms_[room.id];

  if (const auto seen = state.messages.find(id); seen != state.messages.end()) {
    if (seen->second.data != data)
      return BackendReply{BackendStatus::id_conflict, "the room has had other data with this id"};
    const auto first = pending_.find(seen->second.serial);
    if (first == pending_.end()) return BackendReply{BackendStatus::already_done};
    if (first->second.waiters.size() == max_waiters_per_message) return too_many();
    first->second.waiters.emplace_back(std::move(pending.waiters.front())).repeats = true;
    return std::nullopt;
  }

  if (state.is_closing) return BackendReply{BackendStatus::no_such_room, "the room is closing"};
  if (auto reply = send(pending, room, {id, data})) return reply;
  state.remember({id, data}, last_serial_);
  return std::nullopt;
}

void RequestRouter::RoomState::remember(const MessageMark& mark, std::uint64_t serial) {
  if (!messages.try_emplace(mark.id, SeenMessage{mark.data, serial}).second) return;
  message_order.push_back(mark.id);
  if (message_order.size() <= max_remembered_messages) return;
  messages.erase(message_order.front());
  message_order.pop_front();
}

void RequestRouter::recall_messages(RoomId room, const RoomImage& image) {
  auto& state = rooms_[room];
  state.name = placement_->registry().at(room).room.name;
  for (const auto& mark : image.messages) state.remember(mark, 0);
}

std::optional<BackendReply> RequestRouter::send(Pending& pending, const RoomAssignment& room, const MessageMark& mark) {
  if (pending_.size() >= max_pending || rooms_[room.id].pending.size() >= max_pending_per_room) return too_many();
  const auto& request = pending.request;
  mover_->send({.kind = order_for(request.kind),
                .room = room,
                .serial = ++last_serial_,
                .name = request.name,
                .data = request.data,
                .wait = request.wait,
                .image = pending.image,
                .mark = mark});
  pending.room = room.id;
  rooms_[room.id].name = room.name;
  rooms_[room.id].is_closing |= request.kind == RequestKind::close_room;
  rooms_[room.id].pending.insert(last_serial_);
  pending_.emplace(last_serial_, std::move(pending));
  return std::nullopt;
}

RequestRouter::Pending RequestRouter::take_pending(std::uint64_t serial, bool has_opened) {
  auto pending = std::move(pending_.extract(serial).mapped());
  if (pending.request.opens_a_room() && pending.room != 0) placement_->registry().release(pending.room, has_opened);
  return pending;
}

void RequestRouter::on_answer(std::uint64_t serial, BackendReply reply) {
  if (!pending_.contains(serial)) return;
  auto pending = take_pending(serial, /*has_opened=*/reply.status != BackendStatus::unusable_save);
  if (pending.room != 0) rooms_.at(pending.room).pending.erase(serial);
  if (pending.image && reply.status == BackendStatus::done) recall_messages(pending.room, *pending.image);
  if (reply.status == BackendStatus::no_such_player)
    reply.error = "nobody in the room is named " + quote(pending.request.name);
  reply_to(pending, reply);
}

void RequestRouter::on_captured(std::uint64_t serial) {
  if (const auto found = pending_.find(serial); found != pending_.end())
    rooms_.at(std::exchange(found->second.room, 0)).pending.erase(serial);
}

void RequestRouter::on_closed(RoomId room, Reason reason, TimePoint now) {
  const auto closed = rooms_.extract(room);
  if (!closed) return;
  const auto& order = closed.mapped().message_order;
  for (std::size_t index = 0; index < order.size(); ++index) {
    const auto& [data, serial] = closed.mapped().messages.at(order[index]);
    if (!closed.mapped().pending.contains(serial))
      last_messages_.put(MessageMark::hash_of(closed.mapped().name, as_text(order[index])), data, now);
  }
  for (const auto serial : closed.mapped().pending) {
    auto pending = take_pending(serial, /*has_opened=*/false);
    const bool opens = pending.request.opens_a_room();
    // Another thread may be free, and a name can be used again once its room has emptied or failed to load.
    const bool may_pass = reason == Reason::overloaded || reason == Reason::room_empty || reason == Reason::none;
    if (reason == Reason::moved) {
      reply_to(pending, reply_for_no_room(pending.request, now));
    } else if (opens && may_pass && !std::exchange(pending.was_placed_again, true)) {
      if (const auto reply = route_open(pending, now)) reply_to(pending, *reply);
    } else if (opens) {
      reply_to(pending, not_opened({reason}));
    } else if (pending.request.kind == RequestKind::close_room) {
      reply_to(pending, {});
    } else {
      reply_to(pending, {BackendStatus::no_such_room, "the room closed first, as " + std::string{name_of(reason)}});
    }
  }
}

void RequestRouter::expire(TimePoint now) {
  for (auto& [serial, pending] : pending_) {
    for (auto& waiters = pending.waiters; !waiters.empty() && waiters.front().deadline <= now;
         waiters.erase(waiters.begin()))
      waiters.front().reply({BackendStatus::timed_out, "the room has not got to it within 5 s, and may yet"});
  }
}

void RequestRouter::reply_to(Pending& pending, const BackendReply& reply) {
  for (const auto& waiter : std::exchange(pending.waiters, {}))
    waiter.reply(waiter.repeats && reply.ok() ? BackendReply{BackendStatus::already_done} : reply);
}

}  // namespace tactus
