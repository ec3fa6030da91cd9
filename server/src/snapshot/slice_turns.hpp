#pragma once

#include <array>

#include "scenes/scene_log.hpp"
#include "snapshot/acked_scenes.hpp"

namespace tactus {

// Some slices in a row, which may go on from the last to the first.
struct Turn {
  [[nodiscard]] std::size_t end() const noexcept { return (first + count) % slice_count; }
  [[nodiscard]] Slices slices() const noexcept {
    return std::rotl(static_cast<std::uint32_t>((std::uint64_t{1} << count) - 1), static_cast<int>(first));
  }

  std::size_t first = 0;
  std::size_t count = 0;
};

// A crowd's newest scene: how much there is to say of each slice, and which turns its clients have taken.
class SlicedScene {
 public:
  // Roughly in words of a delta. It is 0 only if there is no news.
  using Loads = std::array<std::uint32_t, slice_count>;

  void weigh(const SceneLog& log) noexcept;

  [[nodiscard]] std::uint32_t most_words_in_a_slice() const noexcept { return std::ranges::max(words_); }
  [[nodiscard]] Loads loads_for(const AckedScenes& acked) const noexcept;

  // Only the first few are kept.
  void add_turn(Turn turn) noexcept {
    if (turn_count_ < turns_.size()) turns_[turn_count_++] = turn;
  }
  [[nodiscard]] std::span<const Turn> turns() const noexcept { return std::span{turns_}.first(turn_count_); }

 private:
  // Each is twice as long as the one before, and the last has no end.
  static constexpr std::size_t age_classes = 12;

  [[nodiscard]] std::size_t age_class_of(std::int64_t tick) const noexcept;

  std::int64_t tick_ = 0;
  Loads words_{};
  std::array<Loads, age_classes> news_{};  // of that age or less
  std::array<Turn, 16> turns_;
  std::size_t turn_count_ = 0;
};

// Keeps one client of a crowd within its budget by sending it whole slices in turn. Clients at the same turn can share
// an encoding, which those who are each sent their own choice of entities cannot.
class SliceTurns {
 public:
  // It may go a slice or a quarter beyond the budget. Whatever the budget, a few records' worth goes on average.
  [[nodiscard]] Slices choose(SlicedScene& scene, const AckedScenes& acked, std::int64_t budget_bits) noexcept;

  // What those took.
  void learn(std::int64_t bits) noexcept {
    if (load_ > 0) bits_per_word_ += (std::max(static_cast<double>(bits) / load_, 0.1) - bits_per_word_) / 4;
  }

 private:
  std::size_t next_ = 0;
  double owed_load_ = 0;
  double load_ = 0;
  double bits_per_word_ = 4;
};

}  // namespace tactus
