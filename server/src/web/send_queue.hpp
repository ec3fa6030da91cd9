#pragma once

#include <chrono>
#include <deque>

#include <tactus/time.hpp>

#include "util/bytes.hpp"

namespace tactus {

// What waits for one connection to take it. As on a link that is too slow, some is lost, but here it is the oldest.
class SendQueue {
 public:
  static constexpr std::size_t max_bytes = std::size_t{32} << 10U;
  static constexpr Duration max_age = std::chrono::milliseconds{100};

  // Both return how many were dropped.
  [[nodiscard]] std::size_t push(Bytes datagram, TimePoint now) {
    waiting_.push_back({now, {datagram.begin(), datagram.end()}});
    bytes_ += datagram.size();
    return drop_stale(now);
  }
  [[nodiscard]] std::size_t drop_stale(TimePoint now) noexcept {
    const auto before = waiting_.size();
    while (!empty() && (bytes_ > max_bytes || now - waiting_.front().queued > max_age)) pop();
    return before - waiting_.size();
  }

  [[nodiscard]] bool empty() const noexcept { return waiting_.empty(); }
  [[nodiscard]] Bytes front() const noexcept { return waiting_.front().bytes; }
  void pop() noexcept {
    bytes_ -= front().size();
    waiting_.pop_front();
  }

 private:
  struct Waiting {
    TimePoint queued;
    Buffer bytes;
  };

  std::deque<Waiting> waiting_;
  std::size_t bytes_ = 0;
};

}  // namespace tactus
