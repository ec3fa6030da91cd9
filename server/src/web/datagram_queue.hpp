#pragma once

#include <atomic>
#include <cstring>
#include <optional>

#include "host/datagram.hpp"
#include "transport/packet.hpp"

namespace tactus {

// A bounded queue of datagrams from one thread to one other. Each takes only its own size, and neither thread waits or
// allocates.
class DatagramQueue {
 public:
  explicit DatagramQueue(std::size_t capacity_bytes) : capacity_{capacity_bytes}, ring_(capacity_bytes + max_entry) {}

  // For the producer. False if it is full, or the datagram is over the limit.
  [[nodiscard]] bool push(const Datagram& datagram) noexcept {
    const Header header{datagram.route, datagram.arrival, datagram.bytes.size()};
    const auto position = pushed_.load(std::memory_order_relaxed);
    const auto end = position + sizeof header + header.size;
    if (header.size > largest_datagram_bytes || end - freed_.load(std::memory_order_acquire) > capacity_) return false;
    std::memcpy(entry_at(position), &header, sizeof header);
    std::ranges::copy(datagram.bytes, entry_at(position) + sizeof header);
    pushed_.store(end);
    return true;
  }

  // For the consumer. The bytes last until the next call.
  [[nodiscard]] std::optional<Datagram> pop() noexcept {
    freed_.store(popped_, std::memory_order_release);
    if (empty()) return std::nullopt;
    Header header;
    const auto* entry = entry_at(popped_);
    std::memcpy(&header, entry, sizeof header);
    popped_ += sizeof header + header.size;
    return Datagram{header.route, header.arrival, {entry + sizeof header, header.size}};
  }
  [[nodiscard]] bool empty() const noexcept { return popped_ == pushed_.load(); }

 private:
  struct Header {
    Route route;
    TimePoint arrival;
    std::size_t size = 0;
  };
  static constexpr std::size_t max_entry = sizeof(Header) + largest_datagram_bytes;

  // An entry is never split. One that begins near the end runs on into the spare bytes after it.
  [[nodiscard]] std::uint8_t* entry_at(std::uint64_t position) noexcept { return &ring_[position % capacity_]; }

  std::size_t capacity_;
  Buffer ring_;
  std::atomic<std::uint64_t> pushed_ = 0;
  std::atomic<std::uint64_t> freed_ = 0;
  std::uint64_t popped_ = 0;
};

}  // namespace tactus
