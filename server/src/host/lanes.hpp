#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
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

// Says which tick thread each lane leads to, and which sessions go elsewhere than their lane does. The kernel's
// steering filter is made from it.
class LaneTable {
 public:
  // Few enough that random junk seldom falls in a lane, and so seldom reaches a tick thread. More rooms share them.
  static constexpr std::size_t max_lanes = 4096;

  // Moved lanes and pins together. A filter with this many fits in the least memory that Linux allows one.
  static constexpr std::size_t max_exceptions = 640;

  using Pins = std::map<SessionId, std::size_t>;

  LaneTable(std::size_t threads, std::size_t max_rooms) : threads_{threads} {
    while (size() < std::clamp(max_rooms, threads, max_lanes)) owners_.push_back(size() % threads);
  }

  // The lanes go from 1 to this.
  [[nodiscard]] Lane size() const noexcept { return static_cast<Lane>(owners_.size()); }
  [[nodiscard]] std::size_t threads() const noexcept { return threads_; }
  [[nodiscard]] std::size_t thread_of(Lane lane) const noexcept { return owners_[lane - 1U]; }
  // Lanes are dealt to the threads in turn, so a filter need list only those that have been moved.
  [[nodiscard]] std::size_t home_of(Lane lane) const noexcept { return (lane - 1U) % threads_; }
  [[nodiscard]] bool was_moved(Lane lane) const noexcept { return thread_of(lane) != home_of(lane); }
  [[nodiscard]] std::size_t lanes_of(std::size_t thread) const noexcept {
    return static_cast<std::size_t>(std::ranges::count(owners_, thread));
  }
  void move(Lane lane, std::size_t thread) noexcept {
    if (was_moved(lane)) --moved_;
    owners_[lane - 1U] = thread;
    if (was_moved(lane)) ++moved_;
    has_changed_ = true;
  }

  // A session gets its id before it has a seat, and so may end up in a room of another lane. It is pinned to that
  // room's thread if its own lane leads elsewhere.
  [[nodiscard]] const Pins& pins() const noexcept { return pins_; }
  void set_pins(Pins pins) {
    has_changed_ |= pins != pins_;
    pins_ = std::move(pins);
  }
  [[nodiscard]] std::size_t thread_of_session(SessionId id) const noexcept {
    const auto pin = pins_.find(id);
    return pin != pins_.end() ? pin->second : thread_of(lane_of(id));
  }

  [[nodiscard]] bool has_space_for_exception() const noexcept { return moved_ + pins_.size() < max_exceptions; }
  // Whether the filter has to be made anew since this was last asked.
  [[nodiscard]] bool take_change() noexcept { return std::exchange(has_changed_, false); }

  // As the filter does it. Nothing for a datagram that goes to the handshake thread.
  [[nodiscard]] std::optional<std::size_t> steer(Bytes datagram) const noexcept {
    const auto lane = lane_of(session_of(datagram));
    return lane == 0 || lane > size() ? std::nullopt : std::optional{thread_of_session(session_of(datagram))};
  }

 private:
  std::size_t threads_;
  std::vector<std::size_t> owners_;
  std::size_t moved_ = 0;
  Pins pins_;
  bool has_changed_ = false;
};

}  // namespace tactus
