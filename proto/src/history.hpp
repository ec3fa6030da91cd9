#pragma once

#include <optional>
#include <vector>

#include "record_format.hpp"

namespace tactus {

// The recent states of one entity, oldest first: each a tick and a fixed number of words. The owner bounds its size.
class History {
 public:
  // Empties it, keeping its memory. It holds `capacity` states before it allocates again.
  void reset(std::size_t words_per_state, std::size_t capacity);

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::int64_t tick(std::size_t index) const noexcept { return ticks_[slot(index)]; }
  [[nodiscard]] Words state(std::size_t index) const noexcept {
    return Words{words_}.subspan(slot(index) * stride_, stride_);
  }
  [[nodiscard]] Words newest() const noexcept { return state(size_ - 1); }

  // The newest state that is not after the tick.
  [[nodiscard]] std::optional<std::size_t> find(std::int64_t at) const noexcept {
    for (auto index = size_; index-- > 0;) {
      if (tick(index) <= at) return index;
    }
    return std::nullopt;
  }

  // Adds a state in its place, or replaces the one with the same tick. The words must lie outside this history.
  void put(std::int64_t at, Words words);
  void drop_oldest() noexcept;

 private:
  [[nodiscard]] std::size_t slot(std::size_t index) const noexcept { return (first_ + index) & (ticks_.size() - 1); }
  void write(std::size_t index, std::int64_t at, Words words) noexcept;
  void grow();

  std::vector<std::int64_t> ticks_;
  std::vector<Word> words_;
  std::size_t stride_ = 0;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace tactus
