#pragma once

#include <string>
#include <vector>

#include "packets/unreliable_event.hpp"

namespace tactus {

// One client's unreliable events, from their step until its next snapshot.
class UnreliableEvents {
 public:
  // The oldest few that fit some room.
  struct Batch {
    std::size_t count = 0;
    std::int64_t bits = 0;
  };

  // One for which there is no space is lost.
  void add(std::int64_t tick, std::string_view data) {
    if (characters_.size() + data.size() + (waiting_.size() + 1) * unreliable_event_framing_bytes > max_bytes) return;
    waiting_.push_back({tick, data.size()});
    characters_.append(data);
  }

  [[nodiscard]] std::size_t size() const noexcept { return waiting_.size(); }

  [[nodiscard]] Batch batch_for(std::int64_t room_bits) const noexcept {
    Batch batch;
    for (const auto& event : waiting_) {
      const auto bits = batch.bits + 8 * static_cast<std::int64_t>(event.size + unreliable_event_framing_bytes);
      if (bits > room_bits) break;
      batch = {batch.count + 1, bits};
    }
    return batch;
  }

  void write(BitWriter& out, const Batch& batch, std::int64_t snapshot_tick) {
    std::size_t offset = 0;
    for (const auto& [tick, size] : std::span{waiting_}.first(batch.count))
      write_unreliable_event(
          out, {tick, std::string_view{characters_}.substr(std::exchange(offset, offset + size), size)}, snapshot_tick);
    waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(batch.count));
    characters_.erase(0, offset);
  }

  // The rest are lost.
  void keep_within(std::int64_t bits) {
    const auto kept = batch_for(bits);
    waiting_.resize(kept.count);
    characters_.resize(static_cast<std::size_t>(kept.bits / 8) - kept.count * unreliable_event_framing_bytes);
  }

  void clear() noexcept {
    waiting_.clear();
    characters_.clear();
  }

 private:
  static constexpr std::size_t max_bytes = 4096;

  struct Waiting {
    std::int64_t tick = 0;
    std::size_t size = 0;
  };

  std::vector<Waiting> waiting_;
  std::string characters_;
};

}  // namespace tactus
