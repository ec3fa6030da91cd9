#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <utility>

namespace tactus {

// So that a program which the game starts does not inherit it.
inline void close_on_exec(int handle) noexcept { fcntl(handle, F_SETFD, FD_CLOEXEC); }

// A socket that Asio has opened and let go of. While Asio holds one it is in an epoll set, and the kernel does work for
// that on every datagram.
class BareSocket {
 public:
  BareSocket() = default;
  explicit BareSocket(int handle) noexcept : handle_{handle} { close_on_exec(handle_); }
  BareSocket(BareSocket&& other) noexcept : handle_{std::exchange(other.handle_, none)} {}
  BareSocket& operator=(BareSocket&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~BareSocket() {
    if (handle_ != none) close(handle_);
  }

  [[nodiscard]] int handle() const noexcept { return handle_; }

 private:
  static constexpr int none = -1;

  int handle_ = none;
};

}  // namespace tactus
