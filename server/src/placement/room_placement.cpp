#include "placement/room_placement.hpp"

#include <algorithm>
#include <tuple>

namespace tactus {
namespace {

// A player who has not arrived by then is not coming, and a room that has opened shows in its thread's load.
constexpr Duration settling_time = std::chrono::seconds{2};
constexpr double least_room_load = 0.001;

template <class T>
void push_bounded(Ring<T>& ring, T value, std::size_t bound) {
  if (ring.size() == bound) ring.pop_front();
  ring.push_back(value);
}

}  // namespace

RoomPlacement::RoomPlacement(const Settings& settings) : settings_{&settings}, threads_(settings.threads) {}

void RoomPlacement::update(std::size_t thread, Reading reading) {
  auto& [known, ended, joins, new_rooms] = threads_[thread];
  for (auto count = known.tenancy.automatic_joins; count < reading.tenancy.automatic_joins && !joins.empty(); ++count) {
    joins.pop_front();
  }
  known = std::move(reading);
  std::ranges::sort(known.tenancy.keys);
}

void RoomPlacement::note_ended(std::size_t thread, TenantKey room) {
  push_bounded(threads_[thread].ended, room, max_ended_matches);
}

std::optional<std::size_t> RoomPlacement::place(const Claims& claims, TimePoint now) {
  for (auto& thread : threads_) {
    for (auto* times : {&thread.automatic_joins, &thread.new_rooms}) {
      while (!times->empty() && now - times->front() > settling_time) times->pop_front();
    }
  }
  const bool automatic = claims.room.empty();
  if (automatic && claims.spectator) return find_to_watch().value_or(0);

  if (const auto owner = thread_of_automatic_name(claims.room, threads_.size())) return owner;

  const auto key = automatic ? player_key(claims.subject) : room_key(claims.room);
  const bool has_key = !automatic || !settings_->is_open();
  auto thread = has_key ? find(key, now) : std::nullopt;
  // An overloaded thread may be refusing this room, which must not stay tied to it for as long as somebody retries.
  const bool renews = !thread || threads_[*thread].reading.load <= settings_->options.max_load;
  if (!thread && automatic) thread = find_vacancy();
  if (!thread) thread = place_new_room(now);
  if (thread && has_key && renews) sent_.put(key, *thread, now);
  if (thread && automatic) push_bounded(threads_[*thread].automatic_joins, now, max_half_open);
  return thread;
}

std::optional<std::size_t> RoomPlacement::find(TenantKey key, TimePoint now) {
  for (std::size_t index = 0; index < threads_.size(); ++index) {
    if (std::ranges::binary_search(threads_[index].reading.tenancy.keys, key)) return index;
  }
  if (const auto* sent = sent_.find(key, now)) return *sent;
  for (std::size_t index = 0; index < threads_.size(); ++index) {
    const auto& ended = threads_[index].ended;
    for (std::size_t place = 0; place < ended.size(); ++place) {
      if (ended[place] == key) return index;
    }
  }
  return std::nullopt;
}

// Players on their way fill the free seats, and then rooms of their own.
std::optional<std::size_t> RoomPlacement::find_vacancy() const noexcept {
  for (std::size_t index = 0; index < threads_.size(); ++index) {
    const auto free = threads_[index].reading.tenancy.free_automatic_seats;
    const auto coming = threads_[index].automatic_joins.size();
    const bool has_space = coming < free || (coming - free) % settings_->options.room_size != 0;
    if (has_space && !threads_[index].reading.stuck) return index;
  }
  return std::nullopt;
}

std::optional<std::size_t> RoomPlacement::find_to_watch() const noexcept {
  for (std::size_t index = 0; index < threads_.size(); ++index) {
    if (threads_[index].reading.tenancy.automatic_rooms > 0 && !threads_[index].reading.stuck) return index;
  }
  return std::nullopt;
}

std::optional<std::size_t> RoomPlacement::place_new_room(TimePoint now) {
  double load = 0;
  double rooms = 0;
  for (const auto& thread : threads_) {
    load += thread.reading.load;
    rooms += static_cast<double>(thread.reading.tenancy.rooms);
  }
  const auto room_load = std::max(load / std::max(rooms, 1.0), least_room_load);
  const auto rank = [&](const Thread& thread) {
    const auto limit = settings_->max_rooms_of(static_cast<std::size_t>(&thread - threads_.data()));
    const auto rooms_now = thread.reading.tenancy.rooms;
    return std::tuple{thread.reading.stuck, rooms_now >= limit, rooms_now + thread.new_rooms.size() >= limit,
                      thread.reading.load + room_load * static_cast<double>(thread.new_rooms.size())};
  };
  const auto best = std::ranges::min_element(threads_, {}, rank);
  if (best->reading.stuck) return std::nullopt;
  push_bounded(best->new_rooms, now, max_half_open);
  return static_cast<std::size_t>(best - threads_.begin());
}

}  // namespace tactus
