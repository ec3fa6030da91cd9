#include "snapshot/record_format.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include <tactus/math.hpp>

#include "scene_builder.hpp"
#include "schema_rules.hpp"

namespace tactus {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

using Quaternion = std::array<double, 4>;

double dot(const Quaternion& a, const Quaternion& b) noexcept {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

// As std::round, which is a call into the library, for numbers below 2^52. It adds the largest double under a half.
std::int64_t nearest(double value) noexcept {
  return static_cast<std::int64_t>(value + std::copysign(0x1.fffffffffffffp-2, value));
}

WordFormat::Motion motion_of(Field::Type type) noexcept {
  if (type == Field::Type::angle) return WordFormat::Motion::turns;
  return type == Field::Type::scalar || type == Field::Type::rotation ? WordFormat::Motion::slides
                                                                      : WordFormat::Motion::jumps;
}

// A rotation travels as the place of its largest component and the three others, which are at most 1/√2.
Field rotation_component(const Field& rotation) {
  constexpr double bound = std::numbers::sqrt2 / 2;
  return Field::scalar({}, -bound, bound, bound / ((1U << (rotation.size - 1)) - 1));
}

// False if it was no rotation at all, and went as the identity.
bool pack_rotation(const Rotation& rotation, const NumberFormat& component, std::span<Word> words) noexcept {
  Quaternion q{rotation.x, rotation.y, rotation.z, rotation.w};
  const bool valid = std::isnormal(dot(q, q));
  if (!valid) q = {0, 0, 0, 1};
  const auto* largest = std::ranges::max_element(q, {}, [](double value) { return std::abs(value); });
  const auto scale = std::copysign(1 / std::sqrt(dot(q, q)), *largest);

  auto word = words.begin();
  *word++ = static_cast<Word>(largest - q.data());
  for (const auto& value : q) {
    if (&value != largest) *word++ = component.quantise(value * scale);
  }
  return valid;
}

Quaternion unpack_rotation(Words words, const NumberFormat& component) noexcept {
  Quaternion q{};
  auto word = words.begin();
  const auto largest = *word++;
  for (Word index = 0; index < q.size(); ++index) {
    if (index != largest) q[index] = component.value(*word++);
  }
  q[largest] = std::sqrt(std::max(1 - dot(q, q), 0.0));
  return q;
}

// Spherical interpolation, the short way round. A step can see the result, so it is the same on every platform.
Rotation slerp(const Quaternion& from, const Quaternion& to, double fraction) noexcept {
  const auto cosine = dot(from, to);
  const auto angle = tactus::atan2(std::sqrt(std::max(1 - cosine * cosine, 0.0)), std::abs(cosine));
  const auto weight = [&](double share) { return angle < 1e-3 ? share : tactus::sin(share * angle); };
  const auto from_weight = weight(1 - fraction);
  const auto to_weight = std::copysign(weight(fraction), cosine);

  Quaternion q{};
  for (std::size_t index = 0; index < q.size(); ++index) q[index] = from_weight * from[index] + to_weight * to[index];
  const auto length = std::sqrt(dot(q, q));
  return {q[0] / length, q[1] / length, q[2] / length, q[3] / length};
}

}  // namespace

// Levels are multiples of the precision, so that zero is exact wherever the range lies.
NumberFormat::NumberFormat(const Field& field) noexcept
    : type_{field.type},
      min_{field.min},
      max_{field.max},
      step_{type_ == Field::Type::angle ? full_turn / field.size : field.precision},
      first_level_{nearest(min_ / step_)},
      levels_{type_ == Field::Type::angle ? field.size
                                          : static_cast<std::uint64_t>(nearest(max_ / step_) - first_level_) + 1} {}

bool NumberFormat::holds(double value) const noexcept {
  return type_ == Field::Type::angle ? std::isfinite(value) : value >= min_ && value <= max_;
}

Word NumberFormat::quantise(double value) const noexcept {
  if (holds(value)) return quantise_held(value);
  return type_ == Field::Type::angle ? 0 : quantise_held(std::clamp(std::isnan(value) ? 0 : value, min_, max_));
}

inline Word NumberFormat::quantise_held(double value) const noexcept {
  if (type_ != Field::Type::angle) return static_cast<Word>(nearest(value / step_) - first_level_);
  const auto levels = static_cast<std::int64_t>(levels_);
  const auto turns = value / full_turn;
  // No processor can guess a heading's sign, so this does not branch on it.
  const auto part = std::abs(turns) < 1 ? turns + (0.5 - std::copysign(0.5, turns)) : turns - std::floor(turns);
  const auto level = nearest(part * static_cast<double>(levels));
  return static_cast<Word>(level == levels ? 0 : level);
}

double NumberFormat::blend(Word from, Word to, double fraction) const noexcept {
  if (type_ == Field::Type::angle) {
    const auto levels = static_cast<double>(levels_);
    const auto level = from + fraction * static_cast<double>(wrapped_distance(from, to, levels_));
    return (level < 0 || level >= levels ? level - levels * std::floor(level / levels) : level) * step_;
  }
  if (type_ == Field::Type::integer) fraction = fraction < 1 ? 0 : 1;
  const auto moved = fraction * (static_cast<double>(to) - from);
  return std::clamp((static_cast<double>(first_level_ + from) + moved) * step_, min_, max_);
}

void pack_text(std::string_view text, std::span<Word> words) noexcept {
  std::ranges::fill(words, 0);
  const auto size = std::min(text.size(), words.size_bytes());
  if constexpr (std::endian::native == std::endian::little) {
    std::copy_n(text.data(), size, reinterpret_cast<char*>(words.data()));
  } else {
    for (std::size_t at = 0; at < size; ++at)
      words[at / 4] |= Word{static_cast<unsigned char>(text[at])} << (8 * (at % 4));
  }
}

std::string_view unpack_text(Words words, std::span<char> characters) noexcept {
  std::size_t size = 0;
  for (; size < 4 * words.size(); ++size) {
    characters[size] = static_cast<char>(words[size / 4] >> (8 * (size % 4)));
    if (characters[size] == '\0') break;
  }
  return {characters.data(), size};
}

RecordFormat::RecordFormat(const std::vector<Field>& fields) {
  for (const auto& field : fields) {
    const NumberFormat number{field.type == Field::Type::rotation ? rotation_component(field)
                              : field.type == Field::Type::text   ? Field::integer({}, 0, UINT32_MAX)
                                                                  : field};
    columns_.push_back({field.type, words_.size(), word_count(field), number});
    words_.insert(words_.end(), word_count(field), {number.levels(), motion_of(field.type)});
    if (field.type == Field::Type::rotation) words_[columns_.back().first_word] = {4};
    has_only_numbers_ &= columns_.back().is_number();
  }
}

std::size_t RecordFormat::pack(const Record& record, std::span<Word> words) const {
  std::size_t clamped = 0;
  const auto* cell = SceneBuilder::cells(record);
  for (const auto& column : columns_) {
    const auto value = *cell++;
    if (column.is_number() && column.number.holds(value)) {
      words[column.first_word] = column.number.quantise_held(value);
    } else if (!pack_other(record, column, words.subspan(column.first_word, column.word_count))) {
      ++clamped;
    }
  }
  return clamped;
}

bool RecordFormat::pack_other(const Record& record, const Column& column, std::span<Word> words) const {
  const auto field = field_of(column);
  if (column.type == Field::Type::rotation) return pack_rotation(record.rotation(field), column.number, words);
  if (column.type == Field::Type::text) {
    pack_text(record.text(field), words);
    return true;
  }
  words[0] = column.number.quantise(record.number(field));
  return false;
}

[[gnu::flatten]] void RecordFormat::blend(Words from, Words to, double fraction, RecordWriter& out) const {
  auto* cell = SceneBuilder::cells(out);
  for (const auto& column : columns_) {
    if (column.is_number()) {
      *cell = column.number.blend(from[column.first_word], to[column.first_word], fraction);
    } else {
      blend_other(column, from, to, fraction, out);
    }
    ++cell;
  }
}

void RecordFormat::blend_other(const Column& column, Words from, Words to, double fraction, RecordWriter& out) const {
  const auto before = from.subspan(column.first_word, column.word_count);
  const auto after = to.subspan(column.first_word, column.word_count);
  if (column.type == Field::Type::text) {
    std::array<char, max_name_bytes> characters{};
    out.set(field_of(column), unpack_text(fraction < 1 ? before : after, characters));
  } else {
    out.set(field_of(column),
            slerp(unpack_rotation(before, column.number), unpack_rotation(after, column.number), fraction));
  }
}

}  // namespace tactus
