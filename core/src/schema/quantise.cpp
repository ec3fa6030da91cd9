#include "schema/quantise.hpp"

#include <tactus/math.hpp>

namespace tactus {
namespace {

using Components = std::array<double, 4>;

double dot(const Components& a, const Components& b) noexcept {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

Components unpack_rotation(Words words, const NumberFormat& component) noexcept {
  Components q{};
  auto word = words.begin();
  const auto largest = *word++;
  for (Word index = 0; index < q.size(); ++index) {
    if (index != largest) q[index] = component.value(*word++);
  }
  q[largest] = std::sqrt(std::max(1 - dot(q, q), 0.0));
  return q;
}

// Spherical interpolation. A step can see the result, so it is the same on every platform.
Rotation slerp(const Components& from, const Components& to, double fraction) noexcept {
  const auto cosine = dot(from, to);
  const auto angle = tactus::atan2(std::sqrt(std::max(1 - cosine * cosine, 0.0)), std::abs(cosine));
  const auto weight = [&](double share) { return angle < 1e-3 ? share : tactus::sin(share * angle); };
  const auto from_weight = weight(1 - fraction);
  const auto to_weight = std::copysign(weight(fraction), cosine);

  Components q{};
  for (std::size_t index = 0; index < q.size(); ++index) q[index] = from_weight * from[index] + to_weight * to[index];
  const auto length = std::sqrt(dot(q, q));
  return {q[0] / length, q[1] / length, q[2] / length, q[3] / length};
}

}  // namespace

// Levels are multiples of the precision, so that zero is exact wherever the range lies.
NumberFormat::NumberFormat(const Cell& cell) noexcept
    : type_{cell.type},
      is_stepped_{cell.is_stepped},
      min_{cell.min},
      max_{cell.max},
      step_{type_ == Cell::Type::angle ? full_turn / cell.size : cell.precision},
      first_level_{type_ == Cell::Type::real ? 0 : nearest(min_ / step_)},
      levels_{type_ == Cell::Type::angle  ? cell.size
              : type_ == Cell::Type::real ? std::uint64_t{1} << 32U
                                          : static_cast<std::uint64_t>(nearest(max_ / step_) - first_level_) + 1} {}

Word NumberFormat::quantise(double value) const noexcept {
  if (holds(value)) return quantise_held(value);
  return type_ == Cell::Type::angle ? 0 : quantise_held(clamp(std::isnan(value) ? 0 : value));
}

// Only the largest component can be over 1/√2.
NumberFormat rotation_component(std::uint32_t bits) noexcept {
  constexpr double bound = std::numbers::sqrt2 / 2;
  return NumberFormat{Cell{.min = -bound, .max = bound, .precision = bound / ((1U << (bits - 1)) - 1)}};
}

bool pack_rotation(const Rotation& rotation, const NumberFormat& component, std::span<Word> words) noexcept {
  Components q{rotation.x, rotation.y, rotation.z, rotation.w};
  const bool valid = std::isnormal(dot(q, q));
  if (!valid) q = {0, 0, 0, 1};
  const auto largest = std::ranges::max_element(q, {}, [](double value) { return std::abs(value); });
  const auto scale = std::copysign(1 / std::sqrt(dot(q, q)), *largest);

  auto word = words.begin();
  *word++ = static_cast<Word>(largest - q.begin());
  for (const auto& value : q) {
    if (&value != &*largest) *word++ = component.quantise(value * scale);
  }
  return valid;
}

Rotation blend_rotations(Words from, Words to, double fraction, const NumberFormat& component) noexcept {
  return slerp(unpack_rotation(from, component), unpack_rotation(to, component), fraction);
}

// Bytes begin with how many there are.
std::size_t word_count(const Cell& cell) noexcept {
  if (cell.is_number()) return 1;
  if (cell.type == Cell::Type::rotation) return rotation_words;
  return (cell.size + std::size_t{3}) / 4 + (cell.type == Cell::Type::bytes ? 1 : 0);
}

std::uint64_t word_levels(const Cell& cell, std::size_t word) noexcept {
  if (cell.is_number()) return NumberFormat{cell}.levels();
  if (cell.type == Cell::Type::rotation) return word == 0 ? 4 : rotation_component(cell.size).levels();
  return cell.type == Cell::Type::bytes && word == 0 ? cell.size + std::uint64_t{1} : std::uint64_t{1} << 32U;
}

}  // namespace tactus
