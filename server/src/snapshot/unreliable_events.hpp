#pragma once

#include <array>
#include <cstring>

#include "packets/unreliable_event.hpp"

namespace tactus {

// One client's unreliable events, from their step until its next snapshot. Each takes as many bytes here as it can on
// the wire, so a count of bytes names the oldest few.
class UnreliableEvents {
 public:
  // One for which there is no space is lost.
  void add(std::int64_t tick, std::string_view data) noexcept {
    const Heading heading{static_cast<std::uint32_t>(tick), static_cast<std::uint32_t>(data.size())};
    if (size_ + sizeof heading + data.size() > bytes_.size()) return;
    std::memcpy(&bytes_[size_], &heading, sizeof heading);
    std::ranges::copy(data, bytes_.data() + size_ + sizeof heading);
    size_ += sizeof heading + data.size();
  }

  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

  // Takes out the oldest, as many as fit.
  void write(BitWriter& out, std::int64_t snapshot_tick) noexcept {
    const auto bytes = bytes_within(out.bits_left() / 8);
    for (std::size_t at = 0; at < bytes; at = end_of(at)) {
      const auto [tick, size] = heading_at(at);
      write_unreliable_event(out, {expand(tick, 32, snapshot_tick), {bytes_.data() + at + sizeof(Heading), size}},
                             snapshot_tick);
    }
    std::memmove(bytes_.data(), bytes_.data() + bytes, size_ -= bytes);
  }

  // The rest are lost.
  void keep_within(std::int64_t room_bytes) noexcept { size_ = bytes_within(room_bytes); }

 private:
  struct Heading {
    std::uint32_t tick;  // its low bits
    std::uint32_t size;
  };
  static_assert(sizeof(Heading) == unreliable_event_framing_bytes);

  [[nodiscard]] std::size_t bytes_within(std::int64_t room_bytes) const noexcept {
    std::size_t taken = 0;
    while (taken < size_ && std::cmp_less_equal(end_of(taken), room_bytes)) taken = end_of(taken);
    return taken;
  }
  [[nodiscard]] Heading heading_at(std::size_t at) const noexcept {
    Heading heading{};
    std::memcpy(&heading, &bytes_[at], sizeof heading);
    return heading;
  }
  [[nodiscard]] std::size_t end_of(std::size_t at) const noexcept { return at + sizeof(Heading) + heading_at(at).size; }

  std::array<char, 4096> bytes_{};
  std::size_t size_ = 0;
};

}  // namespace tactus
