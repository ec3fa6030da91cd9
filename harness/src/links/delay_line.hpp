#pragma once

#include <map>
#include <optional>

#include "host/datagram.hpp"

namespace tactus {

// Datagrams on their way, and those that have arrived and wait to be read. Like a socket, it drops when it is full.
class DelayLine {
 public:
  static constexpr std::size_t capacity = 65'536;

  void push(const Datagram& datagram) {
    if (waiting_.size() == capacity) return;
    waiting_.emplace(datagram.arrival, Stored{datagram.route, {datagram.bytes.begin(), datagram.bytes.end()}});
  }

  [[nodiscard]] TimePoint next_arrival() const noexcept {
    return waiting_.empty() ? TimePoint::max() : waiting_.begin()->first;
  }

  // The bytes last until the next call.
  [[nodiscard]] std::optional<Datagram> pop(TimePoint now) {
    if (next_arrival() > now) return std::nullopt;
    auto node = waiting_.extract(waiting_.begin());
    current_ = std::move(node.mapped());
    return Datagram{current_.route, node.key(), current_.bytes};
  }

 private:
  struct Stored {
    Route route;
    Buffer bytes;
  };

  std::multimap<TimePoint, Stored> waiting_;
  Stored current_;
};

}  // namespace tactus
