#pragma once

#include <atomic>
#include <bit>
#include <optional>
#include <vector>

namespace tactus {

// A bounded queue from one thread to one other. Neither ever waits.
template <class T>
class SpscQueue {
 public:
  explicit SpscQueue(std::size_t capacity) : slots_(std::bit_ceil(capacity)) {}

  // For the producer.
  [[nodiscard]] std::size_t free_slots() const noexcept {
    return slots_.size() - (pushed_.load(std::memory_order_relaxed) - popped_.load(std::memory_order_acquire));
  }

  [[nodiscard]] bool push(T&& value) {
    if (free_slots() == 0) return false;
    const auto position = pushed_.load(std::memory_order_relaxed);
    slots_[position & (slots_.size() - 1)] = std::move(value);
    pushed_.store(position + 1, std::memory_order_release);
    return true;
  }

  // For the consumer.
  [[nodiscard]] std::optional<T> pop() {
    const auto position = popped_.load(std::memory_order_relaxed);
    if (position == pushed_.load(std::memory_order_acquire)) return std::nullopt;
    std::optional value{std::move(slots_[position & (slots_.size() - 1)])};
    popped_.store(position + 1, std::memory_order_release);
    return value;
  }

 private:
  std::vector<T> slots_;
  std::atomic<std::size_t> pushed_ = 0;
  std::atomic<std::size_t> popped_ = 0;
};

}  // namespace tactus
