#pragma once

#include <array>

#include "snapshot/acked_scenes.hpp"

namespace tactus {

// How much there is to say of one slice, in words of state.
struct SliceLoad {
  std::uint32_t words = 0;
  std::uint32_t restless_words = 0;  // of the entities that have changed lately
};

// Some slices in a row, which may go on from the last to the first.
struct Turn {
  [[nodiscard]] std::size_t end() const noexcept { return (first + count) % slice_count; }
  [[nodiscard]] Slices slices() const noexcept {
    return std::rotl(static_cast<std::uint32_t>((std::uint64_t{1} << count) - 1), static_cast<int>(first));
  }

  std::size_t first = 0;
  std::size_t count = 0;
};

// Of a crowd's newest scene.
struct SlicedScene {
  std::array<SliceLoad, slice_count> loads;
  // The first turns that clients have begun, for others to join.
  std::array<Turn, 16> turns;
  std::size_t turn_count = 0;
};

// Keeps one client of a crowd within its budget by sending it whole slices in turn. Clients at the same turn can share
// an encoding, which those who are each sent their own choice of entities cannot.
class SliceTurns {
 public:
  // The player's own come first, but leave the others half. It may go a slice or a quarter beyond the budget.
  [[nodiscard]] Slices choose(SlicedScene& scene, const AckedScenes& acked, Slices own,
                              std::int64_t budget_bits) noexcept;

  // What those took.
  void learn(std::int64_t bits) noexcept {
    if (words_ > 0) bits_per_word_ += (std::max(static_cast<double>(bits) / words_, 0.1) - bits_per_word_) / 4;
  }

 private:
  std::size_t next_ = 0;
  double words_ = 0;
  double bits_per_word_ = 4;
};

}  // namespace tactus
