#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstddef>
#include <utility>
#include <vector>

#include "util/prefetch.hpp"

namespace tactus {

// A double-ended queue that keeps its memory, so it stops allocating once it has reached its largest size.
// The owner bounds that size.
template <class T>
class Ring {
 public:
  explicit Ring(std::size_t capacity = 8) : slots_(std::bit_ceil(capacity)) {}

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

  [[nodiscard]] T& operator[](std::size_t index) noexcept { return slots_[slot_of(index)]; }
  [[nodiscard]] const T& operator[](std::size_t index) const noexcept { return slots_[slot_of(index)]; }
  [[nodiscard]] T& front() noexcept { return (*this)[0]; }
  [[nodiscard]] const T& front() const noexcept { return (*this)[0]; }
  [[nodiscard]] T& back() noexcept { return (*this)[size_ - 1]; }
  [[nodiscard]] const T& back() const noexcept { return (*this)[size_ - 1]; }

  void push_back(T value) { push_reused() = std::move(value); }

  // Adds whichever element last had that place, so that its memory is used again.
  [[nodiscard]] T& push_reused() {
    if (size_ == slots_.size()) {
      std::rotate(slots_.begin(), slots_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_, 0)), slots_.end());
      slots_.resize(2 * size_);
    }
    ++size_;
    return back();
  }

  void pop_front() noexcept { drop_front(1); }

  void drop_front(std::size_t count) noexcept {
    assert(count <= size_);
    first_ = (first_ + count) & (slots_.size() - 1);
    size_ -= count;
  }

  void pop_back() noexcept {
    assert(size_ > 0);
    --size_;
  }

  void clear() noexcept { size_ = 0; }

  // The front, and the place of the next element.
  void prefetch_ends() const noexcept {
    prefetch_line(&slots_[first_]);
    prefetch_line(&slots_[(first_ + size_) & (slots_.size() - 1)]);
  }

  // The first position at which the predicate is false. It must be true of a start of the queue and of nothing else.
  template <class Predicate>
  [[nodiscard]] std::size_t partition_point(Predicate is_before) const {
    std::size_t low = 0;
    for (auto high = size_; low < high;) {
      const auto middle = low + (high - low) / 2;
      if (is_before((*this)[middle])) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

 private:
  [[nodiscard]] std::size_t slot_of(std::size_t index) const noexcept {
    assert(index < size_);
    return (first_ + index) & (slots_.size() - 1);
  }

  std::vector<T> slots_;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace tactus
