#include "coordinator/coordinator.hpp"

namespace tactus {

Coordinator::Coordinator(const Settings& settings, const KeyRing& keys, LaneTable& lanes, Entropy entropy, Links links)
    : settings_{&settings},
      lanes_{&lanes},
      links_{std::move(links)},
      placement_{settings, lanes},
      handshakes_{settings, keys, placement_, entropy, handshake_links()},
      mover_{settings, lanes, placement_.registry(), links_.rooms},
      hand_overs_{settings, keys, placement_, handshakes_.tickets(), std::move(entropy), hand_over_links()} {}

HandshakeServer::Links Coordinator::handshake_links() {
  auto links = links_.handshakes;
  links.expect_giver = [this](const SessionSetup& setup, const Datagram& hello) { heir_.expect(setup, hello); };
  links.take_word = [this](const CommitWord& word, TimePoint now) { heir_.take_word(word, now); };
  return links;
}

HandOverContext::Links Coordinator::hand_over_links() {
  return {links_.send,
          links_.find_heir,
          [this](RoomOrder given) { mover_.send(std::move(given)); },
          links_.ask_keeper,
          links_.note_move,
          links_.log,
          [this] { return requests_.take_serial(); },
          links_.web_address};
}

Buffer Coordinator::receive(const Datagram& datagram, WallTime wall_time) {
  if (giver_.receive(datagram) || heir_.receive(datagram)) return {};
  auto reply = handshakes_.receive(datagram, wall_time);
  waker_.wake_planned_rooms();
  return reply;
}

void Coordinator::submit(BackendRequest request, TimePoint now) {
  if (request.hands_over()) return submit_hand_over(std::move(request), now);
  requests_.submit(std::move(request), now);
  waker_.wake_planned_rooms();
}

void Coordinator::submit_hand_over(BackendRequest request, TimePoint now) {
  if (auto fault = tidy_or_find_fault(request)) return request.reply({BackendStatus::invalid, std::move(*fault)});
  if (request.kind == RequestKind::hand_over_all) {
    drain(now);
    giver_.give_all(request, now);
    return request.reply({});
  }
  const auto* entry = placement_.registry().named(request.room);
  if (entry == nullptr || entry->stage != RoomRegistry::Stage::open)
    return request.reply(requests_.reply_for_no_room(request, now));
  giver_.give_room(std::move(request), entry->room, now);
}

void Coordinator::follow(ImageNews news, TimePoint now) {
  switch (news.kind) {
    case ImageNews::Kind::stored: requests_.on_answer(news.serial, news.reply); [[fallthrough]];
    case ImageNews::Kind::packed: return giver_.follow(std::move(news), now);
    case ImageNews::Kind::unpacked:
      if (auto* incoming = heir_.find(news.serial)) incoming->follow(std::move(news), now);
      return;
    case ImageNews::Kind::save_read: return requests_.on_save_read(std::move(news), now);
    case ImageNews::Kind::sleeping_read: return waker_.on_read(std::move(news));
  }
}

void Coordinator::update(std::size_t thread, RoomPlacement::ThreadState state) {
  state.has_slow_room = balancer_.has_slow_room(thread);
  placement_.update(thread, state);
}

void Coordinator::follow(std::size_t thread, PlacementEvent event, TimePoint now) {
  using enum PlacementEvent::Kind;
  switch (event.kind) {
    case answered: return requests_.on_answer(event.serial, std::move(event.reply));
    case captured: return requests_.on_captured(event.serial);
    case departed: return mover_.on_departed(event.room, std::move(event.moving));
    case hand_over: return follow_hand_over(std::move(event), now);
    case seated: return seats_.on_seated(event.ticket);
    case awaited: return seats_.on_awaited(event.ticket);
    case fell_asleep: return placement_.sleeping_rooms().add(std::move(event.name));
    case outlived: return waker_.on_ended(event.name, std::move(event.reply.match_id), event.reason);
    case woke:
      if (const auto image = waker_.on_woke(event.room, event.tick, event.reply))
        requests_.recall_messages(event.room, *image);
      return;
    default: return follow_placement(thread, std::move(event), now);
  }
}

void Coordinator::follow_hand_over(PlacementEvent event, TimePoint now) {
  auto* incoming = heir_.find(event.serial);
  if (incoming == nullptr) return giver_.follow(event.serial, std::move(*event.news), now);
  if (event.news->kind == HandOverNews::Kind::started)
    requests_.recall_messages(incoming->room().id, incoming->record());
  incoming->follow(*event.news, now);
}

void Coordinator::follow_placement(std::size_t thread, PlacementEvent event, TimePoint now) {
  using enum PlacementEvent::Kind;
  const auto [kind, room, reason] = std::tuple{event.kind, event.room, event.reason};
  if (kind == arrived && settings_->options.one_seat_per_player) seats_.on_arrived(*event.admission);
  if (kind == left) seats_.on_left(event.ticket);
  if (reason == Reason::overloaded) placement_.note_overloaded(thread);

  handshakes_.follow(thread, std::move(event), now);
  if (kind == room_closed) {
    mover_.on_closed(room);
    giver_.on_closed(room, reason, now);
    heir_.on_closed(room);
    waker_.on_closed(room, reason, now);
    requests_.on_closed(room, reason, now);
  }
  waker_.wake_planned_rooms();
  mover_.steer();
}

void Coordinator::keep_house(TimePoint now) {
  heir_.serve(now);
  if (const auto deadline = giver_.serve(heir_.expects_rooms(), now)) links_.drain(*deadline);
  if (now < next_housekeeping_) return;
  next_housekeeping_ = now + RoomBalancer::interval;
  requests_.expire(now);
  if (settings_->threads == 1) return;
  mover_.tidy(now);
  balancer_.observe(
      links_.read_threads(), [this](RoomId room) { return mover_.final_thread_of(room); }, now);
  if (settings_->game.moves_between_threads && !draining_)
    balancer_.rebalance([this](RoomId room, std::size_t thread) { return begin_move(room, thread); });
}

bool Coordinator::begin_move(RoomId room, std::size_t thread) {
  if (giver_.is_giving(room) || !mover_.begin_move(room, thread)) return false;
  const auto& moving = placement_.registry().at(room).room;
  links_.log({.message = "moving room",
              .fields = {{"room", moving.name},
                         {"from_thread", static_cast<double>(lanes_->thread_of(moving.lane) + 1)},
                         {"to_thread", static_cast<double>(thread + 1)}}});
  return true;
}

void Coordinator::inherit(Inheritance left, TimePoint now) {
  if (left.ticket_secret) handshakes_.tickets().set_secret(*left.ticket_secret);
  for (auto& room : left.sleeping_rooms) placement_.sleeping_rooms().add(std::move(room));
  for (const auto& room : left.retired_names) placement_.registry().retire(room);
  for (const auto& move : left.moved_rooms) placement_.note_moved(move.room, move.heir, now - move.age);
  for (const auto& room : left.crashing_rooms) {
    links_.log({LogLevel::error, "room barred, as it keeps crashing the server", {{"room", room}}});
    placement_.sleeping_rooms().bar(room, "the room keeps crashing the server");
  }
  for (auto& room : left.running_rooms) waker_.recover(std::move(room), now);
}

void Coordinator::drain(TimePoint now) {
  draining_ = true;
  placement_.drain();
  heir_.drain(now);
}

}  // namespace tactus
