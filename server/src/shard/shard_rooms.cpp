#include "shard/shard_rooms.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "util/current_error.hpp"

namespace tactus {
namespace {

// Until a room has shown that it takes more, each of its seats is given this much of a step.
constexpr Duration least_seat_cost = std::chrono::microseconds{10};
// About what a tick takes longer for being the first after a sleep.
constexpr Duration cold_start_cost = std::chrono::microseconds{200};
constexpr double seconds_for_a_mean = 0.1;
// With rooms that are large, the one that takes the load past `max_load` could take it past all there is.
constexpr double full_load = 0.95;

std::uint64_t name_hash(std::string_view name) noexcept {
  return BitReader{sha256({as_bytes(name)})}.bits(max_value_bits);
}

}  // namespace

void ShardRooms::place(std::unique_ptr<Seat> seat, const Claims& claims) {
  ++context_->tenancy_changes;
  if (claims.room.empty() && !claims.spectator) ++automatic_joins_;
  auto* existing = find(claims);
  const auto target = existing != nullptr ? existing : open(claims);
  if (const auto* refusal = std::get_if<Reason>(&target)) return closing_->add(std::move(seat), {*refusal});
  std::get<HostedRoom*>(target)->room.admit(std::move(seat), claims);
}

bool ShardRooms::must_wait(const Claims& claims) const noexcept {
  return !claims.spectator && find(claims) == nullptr && headroom() == Headroom::unknown;
}

HostedRoom* ShardRooms::find(const Claims& claims) const noexcept {
  if (!claims.room.empty()) return find_named(claims.room);
  return claims.spectator ? find_to_watch() : find_automatic(claims.subject);
}

// A named room is only for those who know its name.
HostedRoom* ShardRooms::find_to_watch() const noexcept {
  HostedRoom* full = nullptr;
  for (const auto& hosted : rooms_) {
    if (!hosted->automatic || hosted->closed) continue;
    if (hosted->room.gallery().has_space()) return hosted.get();
    full = hosted.get();
  }
  return full;
}

HostedRoom* ShardRooms::find_named(std::string_view name) const noexcept {
  const auto found =
      std::ranges::find_if(rooms_, [&](const auto& hosted) { return !hosted->closed && hosted->room.name() == name; });
  return found == rooms_.end() ? nullptr : found->get();
}

// The room that holds this player's seat, or else the first with space. A server that drains takes no strangers.
HostedRoom* ShardRooms::find_automatic(std::string_view subject) const noexcept {
  HostedRoom* with_space = nullptr;
  for (const auto& hosted : rooms_) {
    if (!hosted->automatic || hosted->closed) continue;
    if (hosted->room.roster().holds_seat_for(subject)) return hosted.get();
    if (with_space == nullptr && hosted->room.roster().has_space()) with_space = hosted.get();
  }
  return context_->drain_deadline ? nullptr : with_space;
}

std::variant<HostedRoom*, Reason> ShardRooms::open(const Claims& claims) {
  const auto& settings = context_->settings;
  const auto& options = settings.options;
  auto& host = context_->host;
  if (shut_ || context_->drain_deadline) return Reason::draining;
  const auto hash = name_hash(claims.room);
  for (std::size_t index = 0; index < ended_matches_.size(); ++index) {
    if (ended_matches_[index] == hash) return Reason::already_ended;
  }
  if (claims.spectator) return Reason::no_such_room;
  // Every open room has a place kept for its report, so that none can be lost.
  if (rooms_.size() >= std::min(settings.max_rooms_of(context_->thread), host.report_capacity()))
    return Reason::server_full;
  if (headroom() == Headroom::none) return Reason::overloaded;

  const RoomSetup setup{.room = claims.room.empty() ? unused_name() : claims.room,
                        .seed = draw<std::uint64_t>(context_->entropy),
                        .rate = options.tick_rate,
                        .room_size = options.room_size,
                        .options = settings.game_options,
                        .match = claims.match};
  std::optional<Simulation> simulation;
  timer_->lap(Phase::receive);
  host.entering(setup.room, timer_->now());
  try {
    simulation.emplace(settings.game, setup, settings.first_tick, spans_);
  } catch (...) {
    report({{.room = setup.room, .reason = Reason::room_crashed, .error = current_error()}});
  }
  timer_->lap(Phase::step);
  if (!simulation) return Reason::room_crashed;

  // The room's time begins at the latest boundary of its group.
  const auto slot = settings.slot;
  const auto times = timetable();
  const auto group = times.group_with_time();
  const auto grid = epoch_ - (slot - times.start_of(group)) % slot;
  const auto origin = grid + options.tick_rate.span_of(options.tick_rate.slots_in(timer_->now() - grid));
  // NOLINTNEXTLINE(modernize-make-unique): it cannot initialise an aggregate whose member does not move
  rooms_.emplace_back(new HostedRoom{.room = {*context_, *closing_, setup, std::move(*simulation), origin},
                                     .blame = {timer_->total(), slot, timer_->inquiry()},
                                     .group = group,
                                     .automatic = claims.room.empty()});
  return *train_.insert(std::ranges::upper_bound(train_, group, {}, &HostedRoom::group), rooms_.back().get());
}

double ShardRooms::age_of(const HostedRoom& hosted) const noexcept {
  return to_seconds(timer_->now() - hosted.room.loop().origin());
}

std::optional<double> ShardRooms::load_of(const HostedRoom& hosted) const noexcept {
  if (age_of(hosted) < seconds_for_a_mean || hosted.room.tick() == context_->settings.first_tick) return std::nullopt;
  return to_seconds(hosted.record.busy) / age_of(hosted);
}

// The load is smoothed over a second, so it shows little of a room that is younger. That room's own mean makes up for
// it. A room that has no mean yet is taken to be like the others, but only makes joins wait.
ShardRooms::Headroom ShardRooms::headroom() const noexcept {
  const auto& options = context_->settings.options;
  if (options.max_load >= 1 || rooms_.empty()) return Headroom::enough;
  auto load = timer_->load();
  double tried_rooms = 0;
  double tried_load = 0;
  for (const auto& hosted : rooms_) {
    const auto mean = load_of(*hosted);
    if (!mean) continue;
    load += *mean * std::exp(-age_of(*hosted));
    ++tried_rooms;
    tried_load += *mean;
  }
  const auto room_load = tried_load / std::max(tried_rooms, 1.0);
  const auto limit = std::min(options.max_load, std::max(options.max_load, full_load) - room_load);
  if (load > limit) return Headroom::none;
  const auto untried_rooms = static_cast<double>(rooms_.size()) - tried_rooms;
  return tried_rooms > 0 && load + untried_rooms * room_load <= limit ? Headroom::enough : Headroom::unknown;
}

std::string ShardRooms::unused_name() {
  for (;;) {
    auto name = automatic_name(automatic_rooms_++, context_->thread, context_->settings.threads);
    if (find_named(name) == nullptr) return name;
  }
}

// It errs low, as a room that is a little late costs nothing and a gap costs a sleep. A room that has no mean yet is
// taken to be like the one opened before it, which may have been ticking alone.
PhaseSchedule ShardRooms::timetable() const noexcept {
  const auto& settings = context_->settings;
  const auto least = least_seat_cost * static_cast<std::int64_t>(settings.options.room_size);
  PhaseSchedule times{settings.slot};
  Duration guess{};
  for (const auto& hosted : rooms_) {
    const bool tried = load_of(*hosted).has_value();
    if (tried) guess = hosted->short_tick - cold_start_cost;
    times.add(hosted->group, std::max(tried ? hosted->short_tick : guess, least));
  }
  return times;
}

void ShardRooms::close(HostedRoom& hosted, const Goodbye& goodbye, std::string error) {
  auto& room = hosted.room;
  hosted.closed = true;
  ++context_->tenancy_changes;
  auto recording = room.close(goodbye);

  const auto now = timer_->now();
  context_->counters.elapsed += now - room.loop().origin();
  context_->counters.paused += now - room.loop().settled_until();
  auto ledger = room.loop().ledger(now);
  ledger.paused += std::exchange(ledger.pending, 0);

  // On an open server anybody may name any room, so a name that ended is simply used again.
  const bool ended = goodbye.reason == Reason::match_over || goodbye.reason == Reason::room_crashed;
  const bool spent = ended && !hosted.automatic && !context_->settings.is_open();
  if (spent) {
    if (ended_matches_.size() == max_ended_matches) ended_matches_.pop_front();
    ended_matches_.push_back(name_hash(room.name()));
  }
  report({{room.name(), goodbye.reason, goodbye.text, std::move(error), ledger}, std::move(recording), spent});
}

void ShardRooms::report(RoomReport room) {
  ++context_->counters.rooms_closed[index_of(room.closed.reason)];
  context_->host.report(std::move(room));
}

void ShardRooms::sweep() {
  const auto is_closed = [](const auto& hosted) { return hosted->closed; };
  if (std::erase_if(train_, is_closed) == 0) return;
  std::erase_if(rooms_, is_closed);
  timer_->lap(Phase::step);  // the games' destructors
}

void ShardRooms::read_tenancy(Tenancy& tenancy) const {
  tenancy.keys.clear();
  tenancy = {.keys = std::move(tenancy.keys), .rooms = rooms_.size(), .automatic_joins = automatic_joins_};
  for (const auto& hosted : rooms_) {
    tenancy.keys.push_back(room_key(hosted->room.name()));
    if (!hosted->automatic) continue;
    ++tenancy.automatic_rooms;
    hosted->room.roster().list_seats(tenancy);
  }
}

void ShardRooms::shut() {
  shut_ = true;
  for (const auto& hosted : rooms_) close(*hosted, {Reason::server_stopped});
  sweep();
}

}  // namespace tactus
