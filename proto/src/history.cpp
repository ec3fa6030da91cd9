#include "history.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace tactus {

void History::reset(std::size_t words_per_state, std::size_t capacity) {
  stride_ = words_per_state;
  first_ = size_ = 0;
  ticks_.resize(std::bit_ceil(capacity));
  words_.resize(ticks_.size() * stride_);
}

void History::put(std::int64_t at, Words words) {
  const auto before = find(at);
  if (before && tick(*before) == at) return write(*before, at, words);

  if (size_ == ticks_.size()) grow();
  const auto place = before ? *before + 1 : 0;
  for (auto index = size_++; index > place; --index) write(index, tick(index - 1), state(index - 1));
  write(place, at, words);
}

void History::drop_oldest() noexcept {
  assert(size_ > 0);
  first_ = slot(1);
  --size_;
}

void History::write(std::size_t index, std::int64_t at, Words words) noexcept {
  assert(words.size() == stride_);
  ticks_[slot(index)] = at;
  std::ranges::copy(words, words_.begin() + static_cast<std::ptrdiff_t>(slot(index) * stride_));
}

void History::grow() {
  History larger;
  larger.reset(stride_, 2 * size_);
  for (; larger.size_ < size_; ++larger.size_) larger.write(larger.size_, tick(larger.size_), state(larger.size_));
  *this = std::move(larger);
}

}  // namespace tactus
