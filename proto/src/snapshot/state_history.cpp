#include "snapshot/state_history.hpp"

#include <bit>
#include <utility>

namespace tactus {

StateHistory::StateHistory(std::size_t words_per_state, std::size_t capacity)
    : stride_{tick_words + words_per_state}, capacity_{std::bit_ceil(capacity)} {
  words_.resize(capacity_ * stride_);
}

std::size_t StateHistory::make_place(std::int64_t at) {
  const auto before = find(at);
  if (before && tick(*before) == at) return *before;

  if (size_ == capacity_) grow();
  const auto place = before ? *before + 1 : 0;
  for (auto index = size_++; index > place; --index) write(index, tick(index - 1), state(index - 1));
  return place;
}

void StateHistory::grow() {
  StateHistory larger{stride_ - tick_words, 2 * size_};
  for (; larger.size_ < size_; ++larger.size_) larger.write(larger.size_, tick(larger.size_), state(larger.size_));
  *this = std::move(larger);
}

}  // namespace tactus
