#pragma once

#include <atomic>

#include "platform/thread_probe.hpp"
#include "runtime/shard_queues.hpp"
#include "runtime/thread_socket.hpp"
#include "telemetry/player_status.hpp"
#include "telemetry/status.hpp"

namespace tactus {

class Shard;

// What all of a server's threads have been asked to do.
struct Orders {
  // Only an earlier deadline replaces one.
  void drain(TimePoint deadline) noexcept {
    for (auto known = drain_deadline.load();
         deadline < known && !drain_deadline.compare_exchange_weak(known, deadline);) {
    }
  }
  [[nodiscard]] bool draining() const noexcept { return drain_deadline.load() != TimePoint::max(); }

  std::atomic<TimePoint> drain_deadline = TimePoint::max();
  std::atomic<bool> stopping = false;
  // Until when closed rooms' jobs and recordings are then waited for.
  std::atomic<TimePoint> wind_down_deadline = TimePoint::max();
};

// Drives a shard with the real clock and a real socket.
class TickThread {
 public:
  // All that it is given must outlive it.
  TickThread(const Settings& settings, std::size_t index, ThreadSocket socket, const Cgroup& cgroup,
             SharedWork& shared);

  // The thread's whole life: serves until asked to stop, then closes the rooms and tells their players.
  void run(const Orders& orders);

  // The rest is for other threads.
  [[nodiscard]] ShardQueues& queues() noexcept { return queues_; }
  [[nodiscard]] ThreadProbe& probe() noexcept { return probe_; }
  [[nodiscard]] ThreadStatus status() const { return {status_.read(), load(), silence(), queues_.activity().room}; }
  // Up to a second old.
  [[nodiscard]] std::vector<PlayerStatus> players() const { return players_.read(); }
  // Since it last came round.
  [[nodiscard]] Duration silence() const { return Clock::now() - queues_.activity().since; }
  [[nodiscard]] bool is_stuck() const { return silence() >= settings_->options.stuck_after; }
  // Where it is, and since when.
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] double load() const noexcept { return load_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool is_overloaded() const noexcept { return overloaded_; }
  // It has been told to drain, has no room left, and has told their players.
  [[nodiscard]] bool is_drained() const noexcept { return drained_; }
  [[nodiscard]] bool has_ended() const noexcept { return ended_; }
  // Lets the other threads end without one that is not coming back, or never started.
  void abandon() noexcept { ended_ = true; }

 private:
  [[nodiscard]] TimePoint take_turn(Shard& shard);

  const Settings* settings_;
  std::size_t index_;
  ThreadSocket socket_;
  ThreadProbe probe_;
  ShardQueues queues_;

  TripleBuffer<ShardStatus> status_;
  TimePoint status_due_ = TimePoint::min();
  TripleBuffer<std::vector<PlayerStatus>> players_;
  TimePoint players_due_ = TimePoint::min();
  std::atomic<double> load_ = 0;
  std::atomic<bool> overloaded_ = false;
  std::atomic<bool> drained_ = false;
  std::atomic<bool> ended_ = false;
};

}  // namespace tactus
