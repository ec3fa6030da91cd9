#include "fleet/fleet_member.hpp"

#include <algorithm>
#include <utility>

namespace tactus {
namespace {

constexpr std::size_t max_bookings = 100'000;
// For a lowered capacity to reach the allocator, and news of an allocation that was just ahead of it to come back.
constexpr Duration retiring_time = std::chrono::seconds{3};

}  // namespace

FleetMember::Counter FleetMember::recount(const Counter& counter, const Rooms& rooms, TimePoint now) {
  auto booked = counter.count - std::exchange(known_count_, counter.count);
  for (; booked > 0 && bookings_.size() < max_bookings; --booked) bookings_.push_back(now);
  const auto opened = std::max<std::int64_t>(rooms.ever - std::exchange(rooms_seen_, rooms.ever), 0);
  bookings_.erase(bookings_.begin(), bookings_.begin() + std::min(opened, std::ssize(bookings_)));
  expire_bookings(now);

  const auto count = std::min(rooms.open + std::ssize(bookings_), counter.capacity);
  return {count, retired_at_ ? count : counter.capacity};
}

void FleetMember::expire_bookings(TimePoint now) {
  while (!bookings_.empty() && now - bookings_.front() >= wait_) bookings_.pop_front();
}

FleetMember::Step FleetMember::next_step(const GameServer& server, const Rooms& rooms, TimePoint now) {
  const bool allocated = server.state == "Allocated";
  const bool ready = server.state == "Ready";
  if (server.state != last_.state || server.last_allocated != last_.last_allocated) {
    taken_ = Step::none;
    if (allocated) expected_until_ = now + wait_;
  }
  last_ = server;
  has_been_ready_ = has_been_ready_ || allocated || ready;
  if (server.is_surplus) retire(now);
  if (taken_ != Step::none) return Step::none;
  if (!has_been_ready_) return Step::ready;

  expire_bookings(now);
  // Agones deletes a server that is only Ready whenever it likes.
  if (rooms.open > 0 || !bookings_.empty()) return ready ? Step::allocate : Step::none;
  if (allocated && now < expected_until_) return Step::none;
  if (allocated && exit_when_empty_) retire(now);
  if (retired_at_) return now - *retired_at_ >= retiring_time ? Step::exit : Step::none;
  return allocated ? Step::ready : Step::none;
}

}  // namespace tactus
