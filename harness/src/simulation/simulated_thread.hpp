#pragma once

#include <functional>

#include <tactus/random.hpp>

#include "links/delay_line.hpp"
#include "runtime/shard_queues.hpp"
#include "shard/shard.hpp"

namespace tactus {

// Takes a datagram from the server. Its arrival is the time at which it left.
using Wire = std::function<void(const Datagram&)>;

// A tick thread in virtual time. Its own clock runs ahead of the world's while it works, and it is not woken again
// until the world has caught up. It is never kept from a processor, and never waits.
class SimulatedThread final : private TimeSource, private DatagramSocket {
 public:
  // All that it is given must outlive it.
  SimulatedThread(const Settings& settings, std::size_t index, SharedWork& shared, const Wire& wire, TimePoint now,
                  Entropy entropy);

  // The one whose shard is running, or null. The network's work, such as carrying a datagram, is no part of that.
  [[nodiscard]] static SimulatedThread* running() noexcept;

  void deliver(const Datagram& datagram) { arrivals_.push(datagram); }
  // Ends a wait for a datagram.
  void wake(TimePoint now) noexcept {
    if (deadline_ == TimePoint::max()) deadline_ = now;
  }
  [[nodiscard]] TimePoint wake_time() const noexcept;
  // It may then wake up to `jitter` late.
  void take_turn(TimePoint now, Duration jitter, Random& random);
  void shut(TimePoint now);
  void spend(Duration work) noexcept { clock_ += work; }

  [[nodiscard]] TimePoint clock() const noexcept { return clock_; }
  [[nodiscard]] Shard& shard() noexcept { return shard_; }
  [[nodiscard]] const Shard& shard() const noexcept { return shard_; }
  [[nodiscard]] ShardQueues& queues() noexcept { return queues_; }

 private:
  TimePoint now() noexcept override { return clock_; }
  ThreadClock thread_clock() noexcept override { return {clock_.time_since_epoch()}; }
  SchedulerStats known_scheduling() noexcept override { return {Duration{}, Duration{}}; }
  SchedulerStats read_scheduling() noexcept override { return known_scheduling(); }

  std::optional<Datagram> receive() override { return arrivals_.pop(clock_); }
  [[nodiscard]] Bytes upcoming() const noexcept override { return {}; }
  [[nodiscard]] std::size_t receive_capacity() const noexcept override { return DelayLine::capacity; }
  void send(const Route& route, Bytes datagram) override;
  void flush() override {}

  const Wire* wire_;
  TimePoint clock_;
  TimePoint deadline_ = TimePoint::max();
  DelayLine arrivals_;
  ShardQueues queues_;
  Shard shard_;
};

}  // namespace tactus
