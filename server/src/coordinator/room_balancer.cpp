#include "coordinator/room_balancer.hpp"

#include <cmath>

namespace tactus {
namespace {

// A room gets a strike for each tick in which its game takes over a slot, and up to another if that is very long.
// One hiccup moves nothing. A room that has been slow is trusted again after half a minute without any.
constexpr double strikes_to_be_slow = 3;
constexpr double strikes_to_be_healthy = 0.5;
constexpr double most_strikes = 10;
constexpr double strikes_fade_in_seconds = 10;

// Load is evened out when a thread has too little time to catch up after a stall, and another has had much more for a
// while.
constexpr double busy_load = 0.5;
constexpr double wide_gap = 0.25;
constexpr int rounds_to_even_out = 4;

// A thread that has not come round for this long can neither give a room nor take one.
constexpr Duration long_silence = std::chrono::seconds{3};

}  // namespace

void RoomBalancer::observe(const std::vector<ThreadStatus>& threads, const Locate& locate, TimePoint now) {
  for (std::size_t index = 0; index < threads.size(); ++index) {
    threads_[index] = {.load = threads[index].load, .answers = threads[index].silence < long_silence};
    for (const auto& line : threads[index].shard.rooms) follow(rooms_[line.id], line, now);
  }
  // A room that is on its way may be in no thread's list, or in two.
  for (auto place = rooms_.begin(); place != rooms_.end();) {
    const auto thread = locate(place->first);
    if (thread) (place->second.is_slow ? threads_[*thread].slow : threads_[*thread].healthy).push_back(place->first);
    place = thread ? std::next(place) : rooms_.erase(place);
  }
}

void RoomBalancer::follow(Room& room, const ShardStatus::Line& line, TimePoint now) const noexcept {
  if (line.ledger.run <= room.ticks) return;
  const auto seconds = to_seconds(now - std::exchange(room.seen_at, now));
  const auto ticks = line.ledger.run - std::exchange(room.ticks, line.ledger.run);
  const auto before = std::exchange(room.record, line.record);

  room.load = to_seconds(line.record.busy - before.busy) / to_seconds(settings_->options.tick_rate.span_of(ticks));
  const auto new_strikes = static_cast<double>(line.record.long_ticks - before.long_ticks) +
                           std::min(to_seconds(line.record.in_long_ticks - before.in_long_ticks), 1.0);
  room.strikes =
      std::min(room.strikes * std::exp(-std::max(seconds, 0.0) / strikes_fade_in_seconds) + new_strikes, most_strikes);
  room.is_slow = room.strikes >= (room.is_slow ? strikes_to_be_healthy : strikes_to_be_slow);
}

void RoomBalancer::rebalance(const Move& move) {
  if (!least_loaded_thread()) gather_slow_rooms(move);
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    if (has_slow_room(thread) && threads_[thread].answers) part_rooms(thread, move);
  }
  even_out(move);
}

// A thread that has no room takes a slow one, which is one move. Otherwise the healthy ones leave.
void RoomBalancer::part_rooms(std::size_t thread, const Move& move) {
  auto& here = threads_[thread];
  if (here.slow.size() + here.healthy.size() == 1) return;
  const auto spare = std::ranges::find_if(threads_, [](const Thread& one) { return one.answers && one.is_empty(); });
  const auto fit_threads = std::ranges::count_if(threads_, [](const Thread& one) { return one.slow.empty(); });
  // Slow rooms are parted from each other too, but a thread is left for new rooms.
  const bool gains = here.slow.size() == 1 || (here.healthy.empty() && fit_threads > 1);
  if (gains && spare != threads_.end() &&
      try_move(here.slow.front(), thread, static_cast<std::size_t>(spare - threads_.begin()), move))
    return;
  for (const auto room : std::vector{here.healthy}) {
    const auto to = least_loaded_thread();
    if (to && threads_[*to].load + rooms_.at(room).load <= settings_->options.max_load)
      try_move(room, thread, *to, move);
  }
}

// When every thread has a slow room, the one with the most healthy rooms is cleared for them all.
void RoomBalancer::gather_slow_rooms(const Move& move) {
  std::vector<std::size_t> order;
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    if (threads_[thread].answers) order.push_back(thread);
  }
  std::ranges::stable_sort(order, {}, [this](std::size_t thread) { return threads_[thread].healthy.size(); });
  if (order.size() < 2 || threads_[order.back()].healthy.empty()) return;
  for (const auto room : std::vector{threads_[order.back()].slow}) try_move(room, order.back(), order.front(), move);
}

void RoomBalancer::even_out(const Move& move) {
  const auto load_to_shed = [](const Thread& thread) {
    return thread.answers && thread.slow.empty() ? thread.load : 0;
  };
  const auto from = static_cast<std::size_t>(std::ranges::max_element(threads_, {}, load_to_shed) - threads_.begin());
  const auto to = least_loaded_thread();
  const auto gap = [&] { return load_to_shed(threads_[from]) - threads_[*to].load; };
  uneven_rounds_ = to && load_to_shed(threads_[from]) > busy_load && gap() > wide_gap ? uneven_rounds_ + 1 : 0;
  if (uneven_rounds_ < rounds_to_even_out) return;
  uneven_rounds_ = 0;

  // Heaviest first, for the fewest moves. Each must narrow the gap by a good part of its own load, or it might be
  // undone.
  auto rooms = threads_[from].healthy;
  std::ranges::stable_sort(rooms, std::greater{}, [this](RoomId room) { return rooms_.at(room).load; });
  for (const auto room : rooms) {
    if (gap() > wide_gap / 4 && rooms_.at(room).load < gap() * 2 / 3) try_move(room, from, *to, move);
  }
}

std::optional<std::size_t> RoomBalancer::least_loaded_thread() const noexcept {
  std::optional<std::size_t> best;
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    if (!threads_[thread].answers || has_slow_room(thread)) continue;
    if (!best || threads_[thread].load < threads_[*best].load) best = thread;
  }
  return best;
}

bool RoomBalancer::try_move(RoomId room, std::size_t from, std::size_t to, const Move& move) {
  if (!move(room, to)) return false;
  const auto& moved = rooms_.at(room);
  const auto list = moved.is_slow ? &Thread::slow : &Thread::healthy;
  std::erase(threads_[from].*list, room);
  (threads_[to].*list).push_back(room);
  threads_[from].load = std::max(threads_[from].load - moved.load, 0.0);
  threads_[to].load += moved.load;
  return true;
}

}  // namespace tactus
