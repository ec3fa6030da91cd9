#pragma once

#include <poll.h>
#include <sys/eventfd.h>

#include <chrono>
#include <system_error>

#include "platform/bare_socket.hpp"

namespace tactus {

// A descriptor that any thread can make readable, without blocking.
class WakeEvent {
 public:
  WakeEvent() {
    if (handle() < 0) throw std::system_error{errno, std::generic_category()};
  }

  [[nodiscard]] int handle() const noexcept { return event_.handle(); }
  void set() const noexcept { eventfd_write(handle(), 1); }
  void wait(std::chrono::milliseconds timeout) const noexcept {
    pollfd wanted{handle(), POLLIN, 0};
    poll(&wanted, 1, static_cast<int>(timeout.count()));
  }
  void clear() const noexcept {
    eventfd_t count = 0;
    eventfd_read(handle(), &count);
  }

 private:
  BareSocket event_{eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)};
};

}  // namespace tactus
