#include "placement/room_placement.hpp"

#include <algorithm>
#include <tuple>

namespace tactus {
namespace {

using Stage = RoomRegistry::Stage;

constexpr double least_room_load = 0.001;

}  // namespace

RoomPlacement::RoomPlacement(const Settings& settings, LaneTable& lanes)
    : settings_{&settings}, lanes_{&lanes}, registry_{settings, lanes}, threads_(settings.threads) {}

std::optional<Admission> RoomPlacement::follow(std::size_t thread, PlacementEvent event, TimePoint now) {
  using enum PlacementEvent::Kind;
  switch (event.kind) {
    case arrived: registry_.arrive(*event.admission, now); break;
    case left: registry_.leave(event.ticket, event.reason, thread, now); break;
    case room_closed: registry_.close(event.room, event.reason); break;
    case misplaced: return place_again(std::move(*event.admission), now);
    default: break;
  }
  return std::nullopt;
}

// A resume simply follows its lane.
Admission RoomPlacement::place_again(Admission admission, TimePoint now) {
  if (!admission.claims) return admission;
  const auto thread = thread_of(admission.session.id);

  registry_.cancel(admission.ticket);
  admission.destination = assign({*admission.claims, now, thread}, admission.ticket);
  if (std::holds_alternative<RoomAssignment>(admission.destination))
    registry_.note_session(admission.ticket, admission.session.id);
  return admission;
}

Destination RoomPlacement::place_room(const std::string& name, TimePoint now) {
  forget_old_rooms(now);
  const Claims claims{.room = name};
  auto destination = place_by_name({claims, now});
  if (const auto* room = std::get_if<RoomAssignment>(&destination)) registry_.hold(room->id);
  return destination;
}

RoomAssignment RoomPlacement::place_recovered(const std::string& name, bool automatic,
                                              std::optional<std::string> first_audience, TimePoint now) {
  const auto thread = best_thread();
  threads_[thread].new_rooms.push_back(now);
  auto room = registry_.plan({.name = name, .lane = emptiest_lane(thread), .automatic = automatic, .wakes = true},
                             std::move(first_audience));
  registry_.hold(room.id);
  ++recovering_;
  return room;
}

Destination RoomPlacement::place_inherited(const std::string& name, const RoomImage& record, TimePoint now) {
  forget_old_rooms(now);
  const auto is_taken = [&](const std::string& wanted) {
    const auto* known = registry_.named(wanted);
    return (known != nullptr && known->stage != Stage::closed) || registry_.is_retired(wanted) ||
           sleeping_.contains(wanted);
  };
  const auto own_name = record.is_automatic && is_taken(name) ? "auto-" + record.match_id : name;
  const auto thread = best_thread();
  if (draining_) return Goodbye{Reason::draining};
  if (is_taken(own_name)) return Goodbye{Reason::already_ended, "it has another match of that name"};
  if (auto refusal = sleeping_.refusal(own_name, now)) return std::move(*refusal);
  if (threads_[thread].state.stuck || !has_space_beyond_planned(thread)) return Goodbye{Reason::server_full};

  threads_[thread].new_rooms.push_back(now);
  auto room =
      registry_.plan({0, own_name, emptiest_lane(thread), record.is_automatic, /*wakes=*/true, /*inherited=*/true},
                     record.first_audience);
  registry_.hold(room.id);
  return room;
}

std::vector<std::string> RoomPlacement::names_in_use() const {
  auto names = moved_.ids();
  names.insert(names.end(), sleeping_.names().begin(), sleeping_.names().end());
  std::ranges::move(registry_.names_in_use(), std::back_inserter(names));
  return names;
}

std::vector<std::string> RoomPlacement::forget_moves_to(const std::string& peer, std::vector<std::string> in_use,
                                                        TimePoint now) {
  std::ranges::sort(in_use);
  auto names = moved_.ids();
  std::erase_if(names, [&](const std::string& name) {
    const auto* heir = moved_.find(name, now);
    return heir == nullptr || heir->peer != peer || std::ranges::binary_search(in_use, name);
  });
  for (const auto& name : names) moved_.erase(name);
  return names;
}

std::optional<std::string> RoomPlacement::first_audience_for(const Claims& claims) const {
  const auto* entry =
      claims.room.empty() ? registry_.room_of(claims.subject, /*or_expected=*/true) : registry_.named(claims.room);
  const bool leads_there =
      entry != nullptr && entry->stage != Stage::closed && !(claims.room.empty() && claims.spectator);
  return leads_there ? entry->first_audience : std::nullopt;
}

void RoomPlacement::forget_old_rooms(TimePoint now) {
  registry_.expire(now);
  for (auto& [state, new_rooms] : threads_) {
    while (!new_rooms.empty() && (new_rooms.size() >= max_half_open || now - new_rooms.front() > arrival_time))
      new_rooms.pop_front();
  }
}

Destination RoomPlacement::assign(const Request& request, Ticket ticket) {
  forget_old_rooms(request.now);
  const auto& claims = request.claims;
  auto destination = !claims.room.empty() ? place_by_name(request)
                     : claims.spectator   ? place_spectator(request)
                                          : place_player(request);
  const auto* room = std::get_if<RoomAssignment>(&destination);
  if (room == nullptr) return destination;
  const bool needs_pin = request.thread && *request.thread != lanes_->thread_of(room->lane);
  if (needs_pin && !lanes_->has_space_for_exception())
    return Goodbye{Reason::server_full, "the room moved during the join"};
  registry_.book(ticket, claims, room->id, request.now);
  return destination;
}

Destination RoomPlacement::place_by_name(const Request& request) {
  const auto* known = registry_.named(request.claims.room);
  if (known != nullptr && known->stage != Stage::closed) return known->room;
  if (const auto* heir = heir_of(request.claims.room, request.now)) return Goodbye{Reason::moved, heir->for_clients};
  if (draining_) return Goodbye{Reason::draining};
  if (registry_.is_retired(request.claims.room)) return Goodbye{Reason::already_ended};
  if (request.claims.spectator) return Goodbye{Reason::no_such_room};
  if (auto refusal = sleeping_.refusal(request.claims.room, request.now)) return std::move(*refusal);
  if (request.thread || known == nullptr) return plan_room(request, thread_to_stay_on(request));
  // Those still on their way to the room that closed then need no pin.
  const auto thread = lanes_->thread_of(known->room.lane);
  return plan_room(request, is_unfit(thread) ? std::nullopt : std::optional{thread});
}

Destination RoomPlacement::place_player(const Request& request) {
  // Two misplaced joins of one player would keep leading each other back to a room that is full.
  if (const auto* own = registry_.room_of(request.claims.subject, /*or_expected=*/!request.thread)) return own->room;
  if (draining_) return Goodbye{Reason::draining};

  const auto size = settings_->options.room_size;
  const auto unbooked = [&](const Entry& entry) {
    return static_cast<std::ptrdiff_t>(size - entry.players.seated - entry.players.expected);
  };
  // A player whose seat was taken by an earlier arrival will need another on that thread.
  std::vector<std::ptrdiff_t> unbooked_on(threads_.size());
  for (const auto id : registry_.automatic_rooms())
    unbooked_on[lanes_->thread_of(registry_.at(id).room.lane)] += unbooked(registry_.at(id));

  for (const auto stage : {Stage::open, Stage::planned}) {
    const auto has_space = [&](const Entry& entry) {
      return entry.stage == stage && unbooked(entry) > 0 &&
             (request.thread || unbooked_on[lanes_->thread_of(entry.room.lane)] > 0);
    };
    if (const auto* entry = find_automatic(request, has_space)) return entry->room;
  }
  // Those who are expected may never come, so they must not get anybody refused.
  if (!has_space_beyond_planned(thread_to_stay_on(request).value_or(best_thread()))) {
    const auto has_empty_seat = [&](const Entry& entry) { return entry.players.seated < size; };
    if (const auto* entry = find_automatic(request, has_empty_seat)) return entry->room;
  }
  return plan_room(request, thread_to_stay_on(request));
}

// A named room is only for those who know its name. If all the others are full, the room itself says so.
Destination RoomPlacement::place_spectator(const Request& request) const {
  const auto has_space = [&](const Entry& entry) {
    return entry.stage == Stage::open &&
           entry.spectators.seated + entry.spectators.expected < settings_->options.max_spectators;
  };
  const auto has_empty_seat = [&](const Entry& entry) {
    return entry.stage == Stage::open && entry.spectators.seated < settings_->options.max_spectators;
  };
  const auto* entry = find_automatic(request, has_space);
  if (entry == nullptr) entry = find_automatic(request, has_empty_seat);
  if (entry == nullptr) entry = find_automatic(request, [](const Entry& /*any*/) { return true; });
  if (entry != nullptr) return entry->room;
  return Goodbye{draining_ ? Reason::draining : Reason::no_such_room};
}

Destination RoomPlacement::plan_room(const Request& request, std::optional<std::size_t> wanted_thread) {
  const auto thread = wanted_thread.value_or(best_thread());
  if (threads_[thread].state.stuck) return Goodbye{Reason::server_full, "its tick threads are stuck"};
  if (registry_.rooms_on(thread).open >= settings_->max_rooms_of(thread)) return Goodbye{Reason::server_full};
  threads_[thread].new_rooms.push_back(request.now);
  const auto& name = request.claims.room;
  auto room = registry_.plan(
      {.name = name, .lane = emptiest_lane(thread), .automatic = name.empty(), .wakes = sleeping_.contains(name)});
  if (room.wakes) registry_.hold(to_wake_.emplace_back(room).id);
  return room;
}

// A session that has its id is steered to one thread, whichever of that thread's rooms it enters. Any other takes a
// pin.
std::optional<std::size_t> RoomPlacement::thread_to_stay_on(const Request& request) const noexcept {
  return request.thread && is_unfit(*request.thread) && lanes_->has_space_for_exception() ? std::nullopt
                                                                                          : request.thread;
}

bool RoomPlacement::is_unfit(std::size_t thread) const noexcept {
  const auto& state = threads_[thread].state;
  return state.stuck || state.overloaded || state.has_slow_room;
}

bool RoomPlacement::can_reach(const Request& request, Lane lane) const noexcept {
  return thread_to_stay_on(request).value_or(lanes_->thread_of(lane)) == lanes_->thread_of(lane);
}

template <class Suitable>
const RoomPlacement::Entry* RoomPlacement::find_automatic(const Request& request, Suitable is_suitable) const {
  for (const auto id : registry_.automatic_rooms()) {
    const auto& entry = registry_.at(id);
    const auto lane = entry.room.lane;
    if (entry.room.inherited && entry.stage == Stage::planned) continue;
    if (can_reach(request, lane) && !threads_[lanes_->thread_of(lane)].state.stuck && is_suitable(entry)) return &entry;
  }
  return nullptr;
}

// The least loaded of those that can take a room. A room that is too new to show is taken to be like the others.
std::size_t RoomPlacement::best_thread() const {
  double load = 0;
  double rooms = 0;
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    load += threads_[thread].state.load;
    rooms += static_cast<double>(registry_.rooms_on(thread).open);
  }
  const auto room_load = std::max(load / std::max(rooms, 1.0), least_room_load);

  const auto rank = [&](const ThreadLoad& thread) {
    const auto index = static_cast<std::size_t>(&thread - threads_.data());
    return std::tuple{
        thread.state.stuck,         registry_.rooms_on(index).open >= settings_->max_rooms_of(index),
        thread.state.overloaded,    !has_space_beyond_planned(index),
        thread.state.has_slow_room, thread.state.load + room_load * static_cast<double>(thread.new_rooms.size())};
  };
  return static_cast<std::size_t>(std::ranges::min_element(threads_, {}, rank) - threads_.begin());
}

Lane RoomPlacement::emptiest_lane(std::size_t thread) const noexcept {
  const auto rank = [this](Lane lane) { return std::pair{registry_.rooms_in(lane), lanes_->was_moved(lane)}; };
  Lane best = 0;
  for (Lane lane = 1; lane <= lanes_->size(); ++lane) {
    if (lanes_->thread_of(lane) == thread && (best == 0 || rank(lane) < rank(best))) best = lane;
  }
  return best;
}

bool RoomPlacement::has_space_beyond_planned(std::size_t thread) const noexcept {
  const auto [planned, open] = registry_.rooms_on(thread);
  return planned + open < settings_->max_rooms_of(thread);
}

}  // namespace tactus
