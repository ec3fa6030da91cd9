#pragma once

#include <algorithm>
#include <cstdint>

#include "input/input_codec.hpp"
#include "transport/packet.hpp"

namespace tactus {

// Which of a player's presses had reached the server by which tick, as its acknowledgements tell. A press that comes
// late still gets its step, so a prediction must not take it for a part of the scenes before that.
class PressReceipts {
 public:
  struct Receipt {
    const PressCounters& presses;
    const InputState* next_press;  // the controls at the first that had not arrived, if that has been sent
  };

  explicit PressReceipts(const InputState& first) { entries_.push_back({0, INT64_MIN, first}); }

  // This packet and all later ones carry the state's presses.
  void add(PacketNumber first_packet, const InputState& state) {
    if (entries_.size() == max_entries) entries_.pop_front();
    entries_.push_back({first_packet, never, state});
  }

  // For each of a datagram's acknowledgements of input, and then for the datagram, with the newest packet that it
  // names and the first step that had it.
  void on_acked(PacketNumber packet) noexcept { acked_below_ = std::max(acked_below_, packet + 1); }
  void on_datagram(PacketNumber named, std::int64_t tick) noexcept {
    for (auto index = entries_.size() - 1; index > 0 && entries_[index].arrived_by > tick; --index) {
      if (entries_[index].first_packet < std::min(acked_below_, named + 1)) entries_[index].arrived_by = tick;
    }
  }

  [[nodiscard]] Receipt at(std::int64_t tick) const noexcept {
    auto index = entries_.size() - 1;
    while (index > 0 && entries_[index].arrived_by > tick) --index;
    return {entries_[index].state.presses, index + 1 < entries_.size() ? &entries_[index + 1].state : nullptr};
  }

 private:
  static constexpr std::size_t max_entries = 64;
  static constexpr std::int64_t never = INT64_MAX;

  struct Entry {
    PacketNumber first_packet = 0;
    std::int64_t arrived_by = never;
    InputState state;
  };

  Ring<Entry> entries_;  // the oldest counts as having arrived
  PacketNumber acked_below_ = 0;
};

}  // namespace tactus
