#include "shard/shard_rooms.hpp"

#include <algorithm>

#include "shard/room_loader.hpp"
#include "util/current_error.hpp"

namespace tactus {
namespace {

// As unique as the random number, and it tells nothing of that.
std::string make_match_id(std::uint64_t random, std::string_view room) {
  constexpr std::size_t id_bytes = 12;
  const auto hash = sha256({as_bytes(std::to_string(random) + ' '), as_bytes(room)});
  return to_base64(Bytes{hash}.first(id_bytes));
}

}  // namespace

HostedRoom* ShardRooms::find(RoomId id) const noexcept {
  const auto found =
      std::ranges::find_if(rooms_, [&](const auto& hosted) { return hosted->assignment.id == id && !hosted->closed; });
  return found == rooms_.end() ? nullptr : found->get();
}

const HostedRoom* ShardRooms::automatic_room_for(std::string_view player) const noexcept {
  const HostedRoom* with_space = nullptr;
  for (const auto& hosted : rooms_) {
    if (hosted->closed || !hosted->assignment.automatic) continue;
    const auto& roster = hosted->room.roster();
    if (roster.holds_seat_for(player)) return hosted.get();
    if (with_space == nullptr && roster.has_space() && !context_->drain_deadline) with_space = hosted.get();
  }
  return with_space;
}

bool ShardRooms::has_closed(RoomId id) const noexcept {
  for (std::size_t index = 0; index < closed_ids_.size(); ++index) {
    if (closed_ids_[index] == id) return true;
  }
  return false;
}

Headroom ShardRooms::headroom() const noexcept {
  return tactus::headroom(rooms_, timer_->load(), context_->settings.options.max_load, timer_->now());
}

Reason ShardRooms::why_not_open(std::size_t reserved) const {
  if (shut_ || context_->drain_deadline) return Reason::draining;
  // Every open room has a place kept for its report, so that none can be lost.
  if (rooms_.size() + reserved >= std::min(context_->max_rooms, context_->outbox.room_capacity()))
    return Reason::server_full;
  return headroom() == Headroom::none ? Reason::overloaded : Reason::none;
}

std::variant<HostedRoom*, Reason> ShardRooms::open(const RoomAssignment& assigned, const std::string& match) {
  const auto& settings = context_->settings;
  const auto& options = settings.options;
  const auto refuse = [&](Reason reason) {
    note_closed(assigned.id, reason);
    return reason;
  };
  if (const auto reason = why_not_open(); reason != Reason::none) return refuse(reason);

  const RoomSetup setup{.room = assigned.name,
                        .seed = draw<std::uint64_t>(context_->entropy),
                        .rate = options.tick_rate,
                        .room_size = options.room_size,
                        .options = settings.game_options,
                        .match = match};
  auto tracked = begin_match(assigned, make_match_id(setup.seed, assigned.name), /*has_slept=*/false);
  auto simulation = create_game(setup, *tracked);
  if (!simulation) return refuse(Reason::room_crashed);
  return host(assigned, std::move(tracked), setup, {std::move(*simulation)});
}

std::variant<HostedRoom*, Reason> ShardRooms::open_image(const RoomOrder& order) {
  if (const auto reason = why_not_open(); reason != Reason::none) {
    note_closed(order.room.id, reason);
    return reason;
  }
  using enum RoomBeginning::Kind;
  const auto& name = order.room.name;
  const bool wakes = order.room.wakes;
  timer_->lap(Phase::receive);
  const RoomLoader loader{*context_, *spans_, *order.image, name};
  auto beginning = loader.load(wakes ? waking : from_save);
  beginning.seat_wait = order.wait;
  timer_->lap(Phase::step);

  auto match_id = wakes ? order.image->match_id : make_match_id(draw<std::uint64_t>(context_->entropy), name);
  return host(order.room, begin_match(order.room, std::move(match_id), wakes), loader.setup(), std::move(beginning));
}

void ShardRooms::recover(const RoomAssignment& assigned, const Recovery& recovery) {
  // In these cases, its checkpoint stays for the next server.
  if (recovery.waits_for_its_game) {
    ++context_->counters.rooms_set_aside;
    return note_closed(assigned.id, Reason::none);
  }
  if (shut_ || context_->outbox.room_capacity() == 0) return note_closed(assigned.id, Reason::draining);
  auto match =
      begin_match({.name = recovery.room, .automatic = assigned.automatic}, recovery.match_id, recovery.has_slept);
  try {
    if (!recovery.checkpoint) throw std::runtime_error{recovery.why_not};
    if (rooms_.size() >= context_->max_rooms) throw std::runtime_error{std::string{describe(Reason::server_full)}};
    timer_->lap(Phase::receive);
    RoomLoader loader{*context_, *spans_, recovery.checkpoint->image, recovery.checkpoint->image.setup.room};
    auto beginning = loader.recover(*recovery.checkpoint);
    beginning.gap = recovery.gap;
    timer_->lap(Phase::step);

    const auto& image = *beginning.image;
    auto& room = host(assigned, match, loader.setup(), std::move(beginning))->room;
    // The backend may have opened it ahead of its players.
    if (image.seats.empty()) room.stay_open_until(timer_->now() + BackendCalls::usual_wait);
    book_awaited(assigned, room, image);
    ++(loader.why_not_caught_up().empty() ? context_->counters.rooms_caught_up : context_->counters.rooms_from_image);
    context_->placement.tell({.kind = PlacementEvent::Kind::woke,
                              .room = assigned.id,
                              .reply = {.error = loader.why_not_caught_up()},
                              .tick = room.tick()});
  } catch (...) {
    ++context_->counters.rooms_set_aside;
    ++context_->counters.rooms_closed[index_of(Reason::room_crashed)];
    match->report.keeps_checkpoint = true;
    match->set_private_result(recovery.private_result);
    match->close(Reason::room_crashed, "it could not be recovered: " + current_error());
    if (recovery.has_slept) note_outlived(recovery.room, recovery.match_id, Reason::room_crashed);
    note_closed(assigned.id, Reason::room_crashed);
  }
}

// Placement then leads their tickets and their names here, and gives their seats to nobody else.
void ShardRooms::book_awaited(const RoomAssignment& assigned, const Room& room, const RoomImage& image) {
  for (const auto* seats : {&image.seats, &image.spectators}) {
    for (const auto& seat : *seats) {
      const auto claims = room.awaited(seat.ticket);
      if (!claims) continue;
      book(assigned, seat.ticket, *claims);
      if (context_->settings.options.one_seat_per_player && !claims->spectator)
        context_->placement.tell({.kind = PlacementEvent::Kind::awaited, .ticket = seat.ticket});
    }
  }
}

void ShardRooms::book(const RoomAssignment& assigned, Ticket ticket, Claims claims) {
  const Admission admission{.session = {session_id(assigned.lane, 0)},
                            .ticket = ticket,
                            .claims = std::move(claims),
                            .destination = assigned};
  context_->placement.tell({PlacementEvent::Kind::arrived, std::make_unique<Admission>(admission)});
}

// It keeps the slot boundaries that it had, so its players' timing still holds.
void ShardRooms::inherit(const RoomAssignment& assigned, const RoomSetup& setup, RoomBeginning beginning) {
  for (const auto& seat : beginning.live->seats)
    book(assigned, seat.ticket, {.subject = seat.name, .room = assigned.name, .spectator = seat.player == spectators});
  auto match = begin_match(assigned, beginning.image->match_id, /*has_slept=*/false);
  auto& hosted = *host(assigned, std::move(match), setup, std::move(beginning));
  hosted.settling = true;
  thaw(hosted, timer_->now());
  if (shut_) close(hosted, {Reason::server_stopped});
}

// The ticks that it now makes up are late through no fault of this thread's.
void ShardRooms::thaw(HostedRoom& hosted, TimePoint now) {
  context_->counters.paused += hosted.room.thaw(now);
  hosted.attribution = {timer_->total(), context_->settings.slot, timer_->inquiry()};
}

void ShardRooms::note_outlived(const std::string& room, const std::string& match_id, Reason reason) {
  context_->placement.tell(
      {.kind = PlacementEvent::Kind::outlived, .reason = reason, .reply = {.match_id = match_id}, .name = room});
}

HostedRoom* ShardRooms::host(const RoomAssignment& assigned, std::shared_ptr<TrackedMatch> match,
                             const RoomSetup& setup, RoomBeginning beginning) {
  const auto& settings = context_->settings;
  const auto& options = settings.options;
  // The room's time begins at the latest boundary of its group.
  const auto slot = settings.slot;
  const auto schedule = phase_schedule(rooms_, settings, timer_->now());
  const auto group = schedule.group_with_time();
  const auto grid = epoch_ - (slot - schedule.start_of(group)) % slot;
  const auto start = grid + options.tick_rate.span_of(options.tick_rate.slots_in(timer_->now() - grid));
  beginning.gap = options.tick_rate.span_of(options.tick_rate.slots_in(beginning.gap));
  beginning.is_automatic = assigned.automatic;
  const auto origin = start - beginning.gap;
  const bool is_inherited = beginning.live != nullptr;

  // NOLINTNEXTLINE(modernize-make-shared): it cannot initialise an aggregate whose member does not move
  std::shared_ptr<HostedRoom> hosted{
      new HostedRoom{.room = {*context_, *closing_, std::move(match), setup, std::move(beginning), origin},
                     .attribution = {timer_->total(), slot, timer_->inquiry()},
                     .assignment = assigned,
                     .group = group,
                     .opened_at = start}};
  if (is_inherited) {
    hosted->group = group_of(hosted->room);
    hosted->hosted_since = hosted->room.loop().settled_until();
  }
  context_->counters.paused += hosted->room.loop().settled_until() - hosted->hosted_since;
  if (options.empty_rooms == EmptyRooms::run && !assigned.automatic) hosted->room.run_while_empty();
  return add(std::move(hosted));
}

HostedRoom* ShardRooms::add(std::shared_ptr<HostedRoom> hosted) {
  const auto place = std::ranges::upper_bound(tick_order_, hosted->group, {}, &HostedRoom::group);
  return *tick_order_.insert(place, rooms_.emplace_back(std::move(hosted)).get());
}

std::shared_ptr<TrackedMatch> ShardRooms::begin_match(const RoomAssignment& assigned, std::string id, bool has_slept) {
  auto match = std::make_shared<TrackedMatch>();
  match->id = std::move(id);
  match->has_slept = has_slept;
  if (context_->settings.recovers()) match->checkpoint = std::make_shared<CheckpointPiece>();
  match->room = assigned.name;
  match->holds_name = !assigned.automatic && !context_->settings.is_open();
  if (context_->settings.takes_posts()) match->posts = std::make_unique<PostQueue>();
  context_->outbox.track(match);
  return match;
}

std::optional<Simulation> ShardRooms::create_game(const RoomSetup& setup, TrackedMatch& match) {
  const auto& settings = context_->settings;
  std::optional<Simulation> simulation;
  timer_->lap(Phase::receive);
  context_->telemetry.entering(setup.room, settings.first_tick, timer_->now());
  try {
    simulation.emplace(settings.game, setup, settings.room_features, settings.first_tick, spans_);
  } catch (...) {
    ++context_->counters.rooms_closed[index_of(Reason::room_crashed)];
    context_->telemetry.trace(
        {.kind = TraceRecord::Kind::crash, .name = FixedName{setup.room}, .start = timer_->now()});
    match.close(Reason::room_crashed, current_error());
  }
  timer_->lap(Phase::step);
  return simulation;
}

bool ShardRooms::falls_asleep(const HostedRoom& hosted, Reason reason) const noexcept {
  return context_->settings.options.empty_rooms == EmptyRooms::sleep && !hosted.assignment.automatic &&
         !is_final(reason) && reason != Reason::moved;
}

void ShardRooms::close(HostedRoom& hosted, Goodbye goodbye, std::string error) {
  auto& room = hosted.room;
  hosted.closed = true;
  if (hosted.frozen) room.each_seat([](Seat& seat) { seat.set_frozen(false); });
  try {
    if (goodbye.reason != Reason::room_crashed) room.save_at_close(falls_asleep(hosted, goodbye.reason));
  } catch (...) {
    if (goodbye.reason != Reason::moved) goodbye = {Reason::room_crashed};
    error = current_error();
  }
  if (falls_asleep(hosted, goodbye.reason)) {
    context_->placement.tell({.kind = PlacementEvent::Kind::fell_asleep, .name = room.name()});
  } else if (hosted.assignment.wakes) {
    note_outlived(room.name(), room.match_id(), goodbye.reason);
  }

  const auto now = timer_->now();
  auto ledger = room.loop().ledger(now);
  ledger.paused += std::exchange(ledger.pending, 0);
  const bool lasts = context_->settings.options.empty_rooms != EmptyRooms::close && !hosted.assignment.automatic;
  if (lasts && goodbye.reason == Reason::room_crashed) room.keep_checkpoint();
  room.close(goodbye, std::move(error), ledger);
  note_closed(hosted.assignment.id, goodbye.reason);

  auto& counters = context_->counters;
  counters.elapsed += now - hosted.hosted_since;
  counters.paused += now - room.loop().settled_until();
  ++counters.rooms_closed[index_of(goodbye.reason)];
  if (goodbye.reason == Reason::room_crashed)
    context_->telemetry.trace({.kind = TraceRecord::Kind::crash, .name = FixedName{room.name()}, .start = now});
}

// The time that is pending stays on this shard's books, and the other's are credited with it. So each shard's ledger
// balances by itself, and no total falls.
std::shared_ptr<HostedRoom> ShardRooms::give_up(HostedRoom& hosted) {
  const auto now = timer_->now();
  context_->counters.elapsed += now - std::exchange(hosted.hosted_since, now);
  context_->counters.pending += now - hosted.room.loop().settled_until();
  hosted.room.leave_shard();
  hosted.leaving = false;

  std::erase(tick_order_, &hosted);
  const auto place = std::ranges::find(rooms_, &hosted, &std::shared_ptr<HostedRoom>::get);
  auto given = std::move(*place);
  rooms_.erase(place);
  return given;
}

// It keeps its own slot boundaries, so its players notice nothing.
void ShardRooms::take_in(std::shared_ptr<HostedRoom> hosted) {
  const auto slot = context_->settings.slot;
  hosted->room.enter_shard(*context_, *closing_, *spans_);
  context_->counters.pending += hosted->room.loop().settled_until() - hosted->hosted_since;
  ++context_->counters.room_moves;
  hosted->attribution = {timer_->total(), slot, timer_->inquiry()};
  hosted->attribution.blame_former_neighbours();
  hosted->group = group_of(hosted->room);
  auto* added = add(std::move(hosted));
  if (shut_) close(*added, {Reason::server_stopped});
}

std::size_t ShardRooms::group_of(const Room& room) const noexcept {
  const auto slot = context_->settings.slot;
  const auto phase = ((room.loop().settled_until() - epoch_) % slot + slot) % slot;
  return static_cast<std::size_t>(phase * std::int64_t{PhaseSchedule::group_count} / slot);
}

void ShardRooms::note_closed(RoomId id, Reason reason) {
  if (closed_ids_.size() == max_closed_ids) closed_ids_.pop_front();
  closed_ids_.push_back(id);
  context_->placement.tell({.kind = PlacementEvent::Kind::room_closed, .room = id, .reason = reason});
}

void ShardRooms::sweep() {
  const auto is_closed = [](const auto& hosted) { return hosted->closed; };
  if (std::erase_if(tick_order_, is_closed) == 0) return;
  std::erase_if(rooms_, is_closed);
  timer_->lap(Phase::step);  // the games' destructors
}

void ShardRooms::shut() {
  shut_ = true;
  for (const auto& hosted : rooms_) {
    if (!hosted->closed) close(*hosted, {Reason::server_stopped});
  }
  sweep();
}

}  // namespace tactus
