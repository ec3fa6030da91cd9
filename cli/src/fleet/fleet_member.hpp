#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include <tactus/time.hpp>

namespace tactus {

// What a server owes to Agones, worked out from what each knows. Owns no clock or socket.
//
// An allocation raises the count of rooms before any player has come to open one. Such a booking counts as a room
// until one opens or its wait is over, so that the server is not overbooked.
class FleetMember {
 public:
  struct Rooms {
    std::int64_t open = 0;
    std::int64_t ever = 0;
  };

  struct GameServer {
    std::string state;
    std::string last_allocated;  // changes with every allocation
    bool is_surplus = false;     // to its fleet, after an update or as that shrinks
  };

  struct Counter {
    std::int64_t count = 0;
    std::int64_t capacity = 0;

    bool operator==(const Counter&) const = default;
  };

  enum class Step : std::uint8_t { none, ready, allocate, exit };

  FleetMember(Duration wait, bool exit_when_empty) : wait_{wait}, exit_when_empty_{exit_when_empty} {}

  // What the counter of rooms should say. Call `counted` once it does.
  [[nodiscard]] Counter recount(const Counter& counter, const Rooms& rooms, TimePoint now);
  void counted(const Counter& counter) noexcept { known_count_ = counter.count; }

  [[nodiscard]] Step next_step(const GameServer& server, const Rooms& rooms, TimePoint now);
  // The state lags behind a step. Asking twice to be ready could undo an allocation that came in between.
  void took(Step step) noexcept { taken_ = step; }

  // From now on it shows no room free, so it gets no allocation and the autoscaler makes up for it.
  void retire(TimePoint now) noexcept { retired_at_ = retired_at_.value_or(now); }

 private:
  void expire_bookings(TimePoint now);

  Duration wait_;
  bool exit_when_empty_;
  std::deque<TimePoint> bookings_;
  std::int64_t known_count_ = 0;
  std::int64_t rooms_seen_ = 0;

  GameServer last_;
  Step taken_ = Step::none;
  bool has_been_ready_ = false;
  // Until then, a player of the latest allocation may still come.
  TimePoint expected_until_;
  std::optional<TimePoint> retired_at_;
};

}  // namespace tactus
