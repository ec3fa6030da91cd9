#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <tactus/scene.hpp>

// How fields become the whole numbers that cross the wire, and how those become values again.
namespace tactus {

using Word = std::uint32_t;
using Words = std::span<const Word>;

// A scalar, an angle or an integer as one word.
class NumberFormat {
 public:
  explicit NumberFormat(const Field& field) noexcept;

  // The word is always below this.
  [[nodiscard]] std::uint64_t levels() const noexcept { return levels_; }
  // Whether the value can be sent without clamping.
  [[nodiscard]] bool holds(double value) const noexcept;
  [[nodiscard]] Word quantise(double value) const noexcept;
  [[nodiscard]] double value(Word word) const noexcept { return blend(word, word, 0); }
  // The value at a fraction of the way from one word to the other, or past it.
  [[nodiscard]] double blend(Word from, Word to, double fraction) const noexcept;

 private:
  friend class RecordFormat;
  [[nodiscard]] Word quantise_held(double value) const noexcept;

  Field::Type type_;
  double min_;
  double max_;
  double step_;
  std::int64_t first_level_;
  std::uint64_t levels_;
};

// The shortest signed distance between two words that wrap at `levels`.
[[nodiscard]] constexpr std::int64_t wrapped_distance(Word from, Word to, std::uint64_t levels) noexcept {
  const auto range = static_cast<std::int64_t>(levels);
  const auto distance = std::int64_t{to} - from;
  return 2 * distance >= range ? distance - range : 2 * distance < -range ? distance + range : distance;
}

void pack_text(std::string_view text, std::span<Word> words) noexcept;
// The result lives in `characters`, which has four for each word.
[[nodiscard]] std::string_view unpack_text(Words words, std::span<char> characters) noexcept;

struct WordFormat {
  // How its value goes from one tick to the next.
  enum class Motion : std::uint8_t { jumps, slides, turns };

  std::uint64_t levels = 0;  // how many values it has
  Motion motion = Motion::jumps;
};

// One list of fields as words.
class RecordFormat {
 public:
  explicit RecordFormat(const std::vector<Field>& fields);

  [[nodiscard]] const std::vector<WordFormat>& words() const noexcept { return words_; }
  [[nodiscard]] bool has_only_numbers() const noexcept { return has_only_numbers_; }

  // Returns how many values had to be clamped.
  std::size_t pack(const Record& record, std::span<Word> words) const;
  // Integers and texts change at a fraction of 1. Beyond that, the other fields carry on as they were going.
  void blend(Words from, Words to, double fraction, RecordWriter& out) const;

 private:
  struct Column {
    [[nodiscard]] bool is_number() const noexcept { return type != Field::Type::text && type != Field::Type::rotation; }

    Field::Type type;
    std::size_t first_word;
    std::size_t word_count;
    NumberFormat number;  // for a rotation, of each component
  };

  [[nodiscard]] std::size_t field_of(const Column& column) const noexcept {
    return static_cast<std::size_t>(&column - columns_.data());
  }
  // The rare cases, apart so that the loops stay tight. The first is false if the value had to be clamped.
  [[gnu::noinline]] bool pack_other(const Record& record, const Column& column, std::span<Word> words) const;
  [[gnu::noinline]] void blend_other(const Column& column, Words from, Words to, double fraction,
                                     RecordWriter& out) const;

  std::vector<Column> columns_;
  std::vector<WordFormat> words_;
  bool has_only_numbers_ = true;
};

}  // namespace tactus
