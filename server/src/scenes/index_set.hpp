#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace tactus {

// Sorts a few indices out of many, without comparing them: a bit for each index, and a bit for each word of those.
class IndexSet {
 public:
  // Only while it is empty.
  void resize(std::size_t indices) {
    words_.resize(indices / 64 + 1);
    summary_.resize(words_.size() / 64 + 1);
  }

  // The condition is for callers whose branch no processor could guess.
  void add(std::uint32_t index, bool condition = true) noexcept {
    const std::uint64_t bit = condition ? 1 : 0;
    words_[index / 64] |= bit << (index % 64);
    summary_[index / 64 / 64] |= bit << (index / 64 % 64);
  }

  // Visits them in order, and leaves the set empty.
  template <class Visit>
  void drain(Visit visit) {
    for (std::uint32_t group = 0; group < summary_.size(); ++group) {
      drain(summary_[group], group, [&](std::uint32_t word) { drain(words_[word], word, visit); });
    }
  }

 private:
  template <class Visit>
  static void drain(std::uint64_t& word, std::uint32_t place, const Visit& visit) {
    for (auto bits = std::exchange(word, 0); bits != 0; bits &= bits - 1)
      visit(64 * place + static_cast<std::uint32_t>(std::countr_zero(bits)));
  }

  std::vector<std::uint64_t> words_;
  std::vector<std::uint64_t> summary_;
};

}  // namespace tactus
