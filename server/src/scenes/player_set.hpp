#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include <tactus/input.hpp>
#include <tactus/limits.hpp>

namespace tactus {

// Some of a room's players. Unlike a bitset's, its members are visited without a look at the rest.
class PlayerSet {
 public:
  void add(PlayerId player) noexcept { words_[player / 64U] |= std::uint64_t{1} << (player % 64U); }
  [[nodiscard]] bool has(PlayerId player) const noexcept { return (words_[player / 64U] >> (player % 64U) & 1U) != 0; }
  [[nodiscard]] bool empty() const noexcept { return words_ == decltype(words_){}; }
  [[nodiscard]] std::size_t size() const noexcept {
    return std::transform_reduce(words_.begin(), words_.end(), std::size_t{0}, std::plus{},
                                 [](std::uint64_t word) { return static_cast<std::size_t>(std::popcount(word)); });
  }

  [[nodiscard]] PlayerSet without(const PlayerSet& others) const noexcept {
    PlayerSet rest;
    std::ranges::transform(words_, others.words_, rest.words_.begin(),
                           [](std::uint64_t ours, std::uint64_t theirs) { return ours & ~theirs; });
    return rest;
  }

  // In order of id.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t word = 0; word < words_.size(); ++word) {
      for (auto bits = words_[word]; bits != 0; bits &= bits - 1)
        visit(static_cast<PlayerId>(64 * word + static_cast<std::size_t>(std::countr_zero(bits))));
    }
  }

  bool operator==(const PlayerSet&) const = default;

 private:
  std::array<std::uint64_t, (max_room_size + 63) / 64> words_{};
};

}  // namespace tactus
