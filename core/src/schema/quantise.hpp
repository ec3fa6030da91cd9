#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>

#include <tactus/vector.hpp>

#include "schema/cells.hpp"

// How values become the whole numbers that cross the wire, and how those become values again.
namespace tactus {

using Word = std::uint32_t;
using Words = std::span<const Word>;

// The shortest signed distance between two words that wrap at `levels`.
[[nodiscard]] constexpr std::int64_t wrapped_distance(Word from, Word to, std::uint64_t levels) noexcept {
  const auto range = static_cast<std::int64_t>(levels);
  const auto distance = std::int64_t{to} - from;
  return 2 * distance >= range ? distance - range : 2 * distance < -range ? distance + range : distance;
}

// A scalar, a real, an angle or an integer as one word.
class NumberFormat {
 public:
  explicit NumberFormat(const Cell& cell) noexcept;
  explicit NumberFormat(const Field& field) noexcept : NumberFormat{first_cell_of(field)} {}

  // The word is always below this.
  [[nodiscard]] std::uint64_t levels() const noexcept { return levels_; }
  // Whether the value can be sent without clamping.
  [[nodiscard]] bool holds(double value) const noexcept {
    return type_ == Cell::Type::angle ? std::isfinite(value) : value >= min_ && value <= max_;
  }
  [[nodiscard]] Word quantise(double value) const noexcept;
  // Only for a value that it holds.
  [[nodiscard]] Word quantise_held(double value) const noexcept {
    if (type_ == Cell::Type::angle) return quantise_angle(value);
    return type_ == Cell::Type::real ? quantise_real(value) : static_cast<Word>(nearest(value / step_) - first_level_);
  }

  [[nodiscard]] double value(Word word) const noexcept { return blend(word, word, 0); }
  // The value at a fraction of the way from one word to the other, or past it.
  [[nodiscard]] double blend(Word from, Word to, double fraction) const noexcept {
    if (is_stepped_) fraction = fraction < 1 ? 0 : 1;
    if (type_ == Cell::Type::angle) return blend_angles(from, to, fraction);
    if (type_ == Cell::Type::real) return clamp(real_of(from) + fraction * (real_of(to) - real_of(from)));
    return clamp((static_cast<double>(first_level_ + from) + fraction * (static_cast<double>(to) - from)) * step_);
  }
  [[nodiscard]] double clamp(double value) const noexcept { return std::clamp(value, min_, max_); }

 private:
  static constexpr double full_turn = 2 * std::numbers::pi;

  // As std::round, which is a call into the library, for numbers below 2^52. It adds the largest double under a half.
  [[nodiscard]] static std::int64_t nearest(double value) noexcept {
    return static_cast<std::int64_t>(value + std::copysign(0x1.fffffffffffffp-2, value));
  }

  [[nodiscard]] Word quantise_angle(double value) const noexcept {
    const auto levels = static_cast<std::int64_t>(levels_);
    const auto turns = value / full_turn;
    // No processor can guess a heading's sign, so this does not branch on it.
    const auto part = std::abs(turns) < 1 ? turns + (0.5 - std::copysign(0.5, turns)) : turns - std::floor(turns);
    const auto level = nearest(part * static_cast<double>(levels));
    return static_cast<Word>(level == levels ? 0 : level);
  }

  [[nodiscard]] double blend_angles(Word from, Word to, double fraction) const noexcept {
    const auto levels = static_cast<double>(levels_);
    const auto level = from + fraction * static_cast<double>(wrapped_distance(from, to, levels_));
    return (level < 0 || level >= levels ? level - levels * std::floor(level / levels) : level) * step_;
  }

  // The bits of a float's magnitude, negated for one below 0. So near values have near words, and 0 has 0.
  [[nodiscard]] static Word quantise_real(double value) noexcept {
    const auto magnitude = std::bit_cast<Word>(static_cast<float>(std::abs(value)));
    return value < 0 ? 0 - magnitude : magnitude;
  }

  // Every word is a finite number.
  [[nodiscard]] static double real_of(Word word) noexcept {
    constexpr Word largest = 0x7F7F'FFFF;
    const bool is_negative = word >> 31U != 0;
    const double magnitude = std::bit_cast<float>(std::min(is_negative ? 0 - word : word, largest));
    return is_negative ? -magnitude : magnitude;
  }

  Cell::Type type_;
  bool is_stepped_;
  double min_;
  double max_;
  double step_;
  std::int64_t first_level_;
  std::uint64_t levels_;
};

// A rotation travels as the place of its largest component and the three others.
inline constexpr std::size_t rotation_words = 4;
[[nodiscard]] NumberFormat rotation_component(std::uint32_t bits) noexcept;
// False if it was no rotation at all, and went as the identity.
bool pack_rotation(const Rotation& rotation, const NumberFormat& component, std::span<Word> words) noexcept;
// At a fraction of the way from one to the other, the short way round.
[[nodiscard]] Rotation blend_rotations(Words from, Words to, double fraction, const NumberFormat& component) noexcept;

// How many words the cell takes, and how many values one of those has.
[[nodiscard]] std::size_t word_count(const Cell& cell) noexcept;
[[nodiscard]] std::uint64_t word_levels(const Cell& cell, std::size_t word) noexcept;

}  // namespace tactus
