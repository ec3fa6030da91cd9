#pragma once

#include <cassert>
#include <cstring>
#include <optional>
#include <vector>

#include "snapshot/record_format.hpp"
#include "util/prefetch.hpp"

namespace tactus {

// The recent states of one entity, oldest first: each a tick and a fixed number of words. The owner bounds its size.
class StateHistory {
 public:
  StateHistory() = default;
  // It holds `capacity` states before it allocates again.
  StateHistory(std::size_t words_per_state, std::size_t capacity);

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::int64_t tick(std::size_t index) const noexcept {
    std::int64_t at = 0;
    std::memcpy(&at, &words_[offset_of(index)], sizeof at);
    return at;
  }
  [[nodiscard]] Words state(std::size_t index) const noexcept {
    return Words{words_}.subspan(offset_of(index) + tick_words, stride_ - tick_words);
  }

  // The newest state that is not after the tick.
  [[nodiscard]] std::optional<std::size_t> find(std::int64_t at) const noexcept {
    for (auto index = size_; index-- > 0;) {
      if (tick(index) <= at) return index;
    }
    return std::nullopt;
  }

  // Adds a state in its place, or replaces the one with the same tick. The words must lie outside this history.
  void put(std::int64_t at, Words words) {
    const bool simply_follows = size_ > 0 && size_ < capacity_ && tick(size_ - 1) < at;
    write(simply_follows ? size_++ : make_place(at), at, words);
  }

  void drop_oldest() noexcept {
    assert(size_ > 0);
    ++first_;
    --size_;
  }

  // What adding a state and dropping one will touch.
  void prefetch() const noexcept {
    if (size_ == 0) return;
    prefetch_line(&words_[offset_of(size_)]);
    prefetch_line(&words_[offset_of(2)]);  // its tick says whether a second one can be dropped
  }

 private:
  // A tick lies before its state, so that they share a line of the cache.
  static constexpr std::size_t tick_words = sizeof(std::int64_t) / sizeof(Word);

  [[nodiscard]] std::size_t offset_of(std::size_t index) const noexcept {
    return ((first_ + index) & (capacity_ - 1)) * stride_;
  }
  void write(std::size_t index, std::int64_t at, Words words) noexcept {
    assert(words.size() == stride_ - tick_words);
    auto* slot = &words_[offset_of(index)];
    std::memcpy(slot, &at, sizeof at);
    for (auto* to = slot + tick_words; const auto word : words) *to++ = word;
  }
  [[nodiscard]] std::size_t make_place(std::int64_t at);
  void grow();

  std::vector<Word> words_;
  std::size_t stride_ = 0;
  std::size_t capacity_ = 0;  // a power of two
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace tactus
