#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "transport/packet.hpp"

namespace tactus {

// The upper half of a session id. A room has one, which all its sessions share, and datagrams are steered by it. So an
// id names no thread, and stays good if its room goes to another. Lane 0 is for handshakes.
using Lane = std::uint16_t;

inline constexpr unsigned lane_shift = 16;

[[nodiscard]] constexpr Lane lane_of(SessionId id) noexcept { return static_cast<Lane>(id >> lane_shift); }
[[nodiscard]] constexpr SessionId session_id(Lane lane, std::uint16_t serial) noexcept {
  return SessionId{lane} << lane_shift | serial;
}

// Says which tick thread each lane leads to. The kernel's steering filter is made from it.
class LaneTable {
 public:
  // Few enough that random junk seldom falls in a lane, and so seldom reaches a tick thread. More rooms share them.
  static constexpr std::size_t max_lanes = 4096;

  LaneTable(std::size_t threads, std::size_t max_rooms) : threads_{threads} {
    while (size() < std::clamp(max_rooms, threads, max_lanes)) owners_.push_back(size() % threads);
  }

  // The lanes go from 1 to this.
  [[nodiscard]] Lane size() const noexcept { return static_cast<Lane>(owners_.size()); }
  [[nodiscard]] std::size_t threads() const noexcept { return threads_; }
  [[nodiscard]] std::size_t thread_of(Lane lane) const noexcept { return owners_[lane - 1U]; }
  // Lanes are dealt to the threads in turn, so a filter need list only those that have been moved.
  [[nodiscard]] bool was_moved(Lane lane) const noexcept { return thread_of(lane) != (lane - 1U) % threads_; }
  void move(Lane lane, std::size_t thread) noexcept { owners_[lane - 1U] = thread; }

  // As the filter does it. Nothing for a datagram that goes to the handshake thread.
  [[nodiscard]] std::optional<std::size_t> steer(Bytes datagram) const noexcept {
    const auto lane = lane_of(session_of(datagram));
    return lane == 0 || lane > size() ? std::nullopt : std::optional{thread_of(lane)};
  }

 private:
  std::size_t threads_;
  std::vector<std::size_t> owners_;
};

}  // namespace tactus
