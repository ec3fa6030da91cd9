#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <tactus/scene.hpp>

#include "schema/quantise.hpp"

namespace tactus {

void pack_text(std::string_view text, std::span<Word> words) noexcept;
// The result lives in `characters`, which has four for each word.
[[nodiscard]] std::string_view unpack_text(Words words, std::span<char> characters) noexcept;

struct WordFormat {
  // How its value goes from one tick to the next.
  enum class Motion : std::uint8_t { jumps, slides, turns };

  std::uint64_t levels = 0;  // how many values it has
  Motion motion = Motion::jumps;
};

// Which of a record's fields a format has. Snapshots send the last two apart.
enum class FieldSet : std::uint8_t { all, for_everybody, for_owner };

// One list of fields as words. The sparse ones, of lists and bytes, come first.
class RecordFormat {
 public:
  explicit RecordFormat(const std::vector<Field>& fields, FieldSet set = FieldSet::all);

  [[nodiscard]] const std::vector<WordFormat>& words() const noexcept { return words_; }
  [[nodiscard]] std::size_t sparse_words() const noexcept { return sparse_words_; }
  [[nodiscard]] bool has_only_numbers() const noexcept { return has_only_numbers_; }
  [[nodiscard]] bool has_owner_only() const noexcept { return !owner_only_cells_.empty(); }
  [[nodiscard]] bool has_same_parent(Words one, Words other) const noexcept {
    return !parent_word_ || std::ranges::equal(one.subspan(*parent_word_, 2), other.subspan(*parent_word_, 2));
  }

  // Returns how many values had to be clamped.
  std::size_t pack(const Record& record, std::span<Word> words) const;
  // Stepped fields change at a fraction of 1. Beyond that, the others carry on as they were going. The seconds are the
  // game's, from one state to the other.
  void blend(Words from, Words to, double fraction, double seconds, const RecordWriter& out) const;
  // Whichever set it has.
  void blank_owner_only(const RecordWriter& out) const noexcept;

 private:
  struct Column {
    [[nodiscard]] bool is_number() const noexcept { return type <= Cell::Type::integer; }

    Cell::Type type;
    bool is_stepped;
    std::uint32_t cell;
    std::uint32_t first_word;
    std::uint32_t word_count;
    NumberFormat number;  // for a rotation, of each component
  };

  struct List {
    [[nodiscard]] std::size_t used_columns(Words words) const noexcept {
      return words[size.first_word] * element_cells;
    }

    Column size;
    std::size_t element_cells = 0;
    std::vector<Column> columns{};  // of all the elements that it can have
  };

  // Both are positions among the columns.
  struct Curve {
    std::size_t value;
    std::size_t velocity;
  };

  void add_field(const RecordLayout& layout, std::size_t field);
  void add_column(const Cell& cell, std::size_t index, std::vector<Column>& columns);
  [[nodiscard]] std::size_t column_of(std::size_t cell) const noexcept;
  static std::size_t pack_columns(std::span<const Column> columns, const Record& record, std::span<Word> words);
  static void blend_columns(std::span<const Column> columns, Words from, Words to, double fraction,
                            const RecordWriter& out);
  // The rare cases, apart so that the loops stay tight. The first is false if the value had to be clamped.
  [[gnu::noinline]] static bool pack_other(const Record& record, const Column& column, std::span<Word> words);
  [[gnu::noinline]] static void blend_other(const Column& column, Words from, Words to, double fraction,
                                            const RecordWriter& out);
  [[gnu::noinline]] std::size_t pack_lists(const Record& record, std::span<Word> words) const;
  [[gnu::noinline]] void unpack_lists(Words words, const RecordWriter& out) const;
  [[gnu::noinline]] void bend(Words from, Words to, double fraction, double seconds, double* cells) const noexcept;

  std::vector<Column> columns_;  // but for the elements of lists
  std::vector<List> lists_;
  std::vector<Curve> curves_;
  std::vector<std::uint32_t> owner_only_cells_;
  std::vector<WordFormat> words_;
  std::size_t sparse_words_ = 0;
  std::optional<std::size_t> parent_word_;
  bool has_only_numbers_ = true;
  bool is_plain_ = true;  // it has no list and no curve
};

}  // namespace tactus
