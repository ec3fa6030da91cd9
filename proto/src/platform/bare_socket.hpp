#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <utility>

namespace tactus {

// A socket that Asio has opened and let go of. While Asio holds one it is in an epoll set, and the kernel does work for
// that on every datagram.
class BareSocket {
 public:
  BareSocket() = default;
  // A program that the game starts does not inherit it.
  explicit BareSocket(int handle) noexcept : handle_{handle} { fcntl(handle_, F_SETFD, FD_CLOEXEC); }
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
