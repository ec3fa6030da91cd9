#pragma once

#include <array>

#include "snapshot/acked_scenes.hpp"

namespace tactus {

// How much there is to say of one slice, in words of state.
struct SliceLoad {
  std::uint32_t words = 0;
  std::uint32_t restless_words = 0;  // of the entities that have changed lately
};
using SliceLoads = std::array<SliceLoad, slice_count>;

// Keeps one client of a crowd within its budget by sending it whole slices in turn. Clients at the same turn can share
// an encoding, which those who are each sent their own choice of entities cannot.
class SliceTurns {
 public:
  // The player's own come first, but leave the others half. The last that is chosen may go beyond the budget.
  [[nodiscard]] Slices choose(const SliceLoads& loads, const AckedScenes& acked, Slices own,
                              std::int64_t budget_bits) noexcept {
    const auto load_of = [&](std::size_t slice) -> double {
      return acked.of(slice).newest == AckedTicks::never ? new_word_cost * loads[slice].words
                                                         : loads[slice].restless_words;
    };
    const auto affordable = static_cast<double>(budget_bits) / bits_per_word_;
    Slices chosen;
    words_ = 0;
    const auto take = [&](std::size_t slice) {
      if (!chosen[slice]) words_ += load_of(slice);
      chosen.set(slice);
    };

    for (std::size_t step = 0; step < slice_count; ++step) {
      const auto slice = (next_ + step) % slice_count;
      const auto load = load_of(slice);
      if (load == 0 || (own[slice] && words_ + load <= affordable / 2)) take(slice);
    }
    for (; !chosen.all() && words_ < affordable; next_ = (next_ + 1) % slice_count) take(next_);
    return chosen;
  }

  // What those took.
  void learn(std::int64_t bits) noexcept {
    if (words_ > 0) bits_per_word_ += (std::max(static_cast<double>(bits) / words_, 0.1) - bits_per_word_) / 4;
  }

 private:
  static constexpr double new_word_cost = 3;

  std::size_t next_ = 0;
  double words_ = 0;
  double bits_per_word_ = 4;
};

}  // namespace tactus
