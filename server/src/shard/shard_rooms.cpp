#include "shard/shard_rooms.hpp"

#include <algorithm>

#include "util/current_error.hpp"

namespace tactus {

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

Reason ShardRooms::why_not_open() const {
  if (shut_ || context_->drain_deadline) return Reason::draining;
  // Every open room has a place kept for its report, so that none can be lost.
  if (rooms_.size() >= std::min(context_->max_rooms, context_->outbox.room_capacity())) return Reason::server_full;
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
  auto simulation = create_game(setup);
  if (!simulation) return refuse(Reason::room_crashed);

  // The room's time begins at the latest boundary of its group.
  const auto slot = settings.slot;
  const auto schedule = phase_schedule(rooms_, settings, timer_->now());
  const auto group = schedule.group_with_time();
  const auto grid = epoch_ - (slot - schedule.start_of(group)) % slot;
  const auto origin = grid + options.tick_rate.span_of(options.tick_rate.slots_in(timer_->now() - grid));

  // NOLINTNEXTLINE(modernize-make-unique): it cannot initialise an aggregate whose member does not move
  rooms_.emplace_back(new HostedRoom{.room = {*context_, *closing_, setup, std::move(*simulation), origin},
                                     .attribution = {timer_->total(), slot, timer_->inquiry()},
                                     .assignment = assigned,
                                     .group = group});
  return *tick_order_.insert(std::ranges::upper_bound(tick_order_, group, {}, &HostedRoom::group), rooms_.back().get());
}

std::optional<Simulation> ShardRooms::create_game(const RoomSetup& setup) {
  const auto& settings = context_->settings;
  std::optional<Simulation> simulation;
  timer_->lap(Phase::receive);
  context_->telemetry.entering(setup.room, timer_->now());
  try {
    simulation.emplace(settings.game, setup, settings.room_features, settings.first_tick, spans_);
  } catch (...) {
    report({{.room = setup.room, .reason = Reason::room_crashed, .error = current_error()}});
  }
  timer_->lap(Phase::step);
  return simulation;
}

void ShardRooms::close(HostedRoom& hosted, const Goodbye& goodbye, std::string error) {
  auto& room = hosted.room;
  hosted.closed = true;
  auto recording = room.close(goodbye);
  note_closed(hosted.assignment.id, goodbye.reason);

  const auto now = timer_->now();
  context_->counters.elapsed += now - room.loop().origin();
  context_->counters.paused += now - room.loop().settled_until();
  auto ledger = room.loop().ledger(now);
  ledger.paused += std::exchange(ledger.pending, 0);
  report({{room.name(), goodbye.reason, goodbye.text, std::move(error), ledger}, std::move(recording)});
}

void ShardRooms::note_closed(RoomId id, Reason reason) {
  if (closed_ids_.size() == max_closed_ids) closed_ids_.pop_front();
  closed_ids_.push_back(id);
  context_->placement.tell({.kind = PlacementEvent::Kind::room_closed, .room = id, .reason = reason});
}

void ShardRooms::report(RoomReport room) {
  ++context_->counters.rooms_closed[index_of(room.closed.reason)];
  context_->outbox.report(std::move(room));
}

void ShardRooms::sweep() {
  const auto is_closed = [](const auto& hosted) { return hosted->closed; };
  if (std::erase_if(tick_order_, is_closed) == 0) return;
  std::erase_if(rooms_, is_closed);
  timer_->lap(Phase::step);  // the games' destructors
}

void ShardRooms::shut() {
  shut_ = true;
  for (const auto& hosted : rooms_) close(*hosted, {Reason::server_stopped});
  sweep();
}

}  // namespace tactus
