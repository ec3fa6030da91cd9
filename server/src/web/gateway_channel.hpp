#pragma once

#include <functional>

#include "web/datagram_queue.hpp"

namespace tactus {

// Wakes a thread that sleeps on a queue, with no system call while it is awake.
class Doorbell {
 public:
  // The function must not block.
  explicit Doorbell(std::function<void()> wake) : wake_{std::move(wake)} {}

  // For the sleeper, before its last look at the queue.
  void arm() noexcept { is_armed_ = true; }
  // After a push.
  void ring() {
    if (is_armed_ && is_armed_.exchange(false)) wake_();
  }

 private:
  std::function<void()> wake_;
  std::atomic<bool> is_armed_ = false;
};

// All that passes between the gateway and one thread that has a socket: a tick thread, or the handshake thread.
struct GatewayChannel {
  static constexpr std::size_t queue_bytes = std::size_t{1} << 20U;

  GatewayChannel(std::function<void()> wake_thread, std::function<void()> wake_gateway)
      : thread_bell{std::move(wake_thread)}, gateway_bell{std::move(wake_gateway)} {}

  DatagramQueue to_thread{queue_bytes};
  DatagramQueue to_gateway{queue_bytes};
  Doorbell thread_bell;
  Doorbell gateway_bell;
};

}  // namespace tactus
