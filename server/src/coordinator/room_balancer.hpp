#pragma once

#include <functional>
#include <map>

#include "placement/admission.hpp"
#include "settings/settings.hpp"
#include "telemetry/status.hpp"

namespace tactus {

// Decides which rooms should move: first to part slow rooms from healthy ones, and then to even out the threads' load.
// Owns no clock.
class RoomBalancer {
 public:
  static constexpr Duration interval = std::chrono::milliseconds{500};

  // Begins to move a room to a thread. False if it cannot go there.
  using Move = std::function<bool(RoomId, std::size_t)>;

  // The thread that a room is on, or is going to.
  using Locate = std::function<std::optional<std::size_t>(RoomId)>;

  // The settings must outlive it.
  explicit RoomBalancer(const Settings& settings) : settings_{&settings}, threads_(settings.threads) {}

  // About once an interval.
  void observe(const std::vector<ThreadStatus>& threads, const Locate& locate, TimePoint now);
  // After that.
  void rebalance(const Move& move);

  [[nodiscard]] bool has_slow_room(std::size_t thread) const noexcept { return !threads_[thread].slow.empty(); }

 private:
  struct Room {
    RoomRecord record;
    std::int64_t ticks = 0;
    double load = 0;  // the share of a thread that it needs to keep up
    double strikes = 0;
    bool is_slow = false;
    TimePoint seen_at;
  };

  struct Thread {
    [[nodiscard]] bool is_empty() const noexcept { return slow.empty() && healthy.empty(); }

    std::vector<RoomId> slow;
    std::vector<RoomId> healthy;
    double load = 0;
    bool answers = true;
  };

  void follow(Room& room, const ShardStatus::Line& line, TimePoint now) const noexcept;
  void part_rooms(std::size_t thread, const Move& move);
  void gather_slow_rooms(const Move& move);
  void even_out(const Move& move);
  // Of the threads without a slow room.
  [[nodiscard]] std::optional<std::size_t> least_loaded_thread() const noexcept;
  bool try_move(RoomId room, std::size_t from, std::size_t to, const Move& move);

  const Settings* settings_;
  std::map<RoomId, Room> rooms_;
  std::vector<Thread> threads_;

  int uneven_rounds_ = 0;
};

}  // namespace tactus
