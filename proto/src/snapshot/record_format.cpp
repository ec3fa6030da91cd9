#include "snapshot/record_format.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "scene/scene_builder.hpp"

namespace tactus {
namespace {

// More than a schema lets one field of bytes have.
constexpr std::size_t max_unpacked_bytes = 8 * max_fields;

WordFormat::Motion motion_of(const Cell& cell) noexcept {
  // A client of the first release does not know that a field is stepped, so only the type counts.
  if (cell.type == Cell::Type::angle) return WordFormat::Motion::turns;
  const bool slides =
      cell.type == Cell::Type::scalar || cell.type == Cell::Type::real || cell.type == Cell::Type::rotation;
  return slides ? WordFormat::Motion::slides : WordFormat::Motion::jumps;
}

std::string_view unpack_bytes(Words words, std::span<char> characters) noexcept {
  for (std::size_t at = 0; at < characters.size(); ++at)
    characters[at] = static_cast<char>(words[at / 4] >> (8 * (at % 4)));
  return {characters.data(), characters.size()};
}

}  // namespace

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

RecordFormat::RecordFormat(const std::vector<Field>& fields, FieldSet set) {
  const RecordLayout layout{fields};
  const auto add_fields = [&](bool sparse) {
    for (std::size_t field = 0; field < layout.field_count; ++field) {
      const auto& cell = layout.cells[layout.slots[field].cell];
      if (cell.is_sparse == sparse && (set == FieldSet::all || cell.is_owner_only == (set == FieldSet::for_owner)))
        add_field(layout, field);
    }
  };
  add_fields(/*sparse=*/true);
  sparse_words_ = words_.size();
  add_fields(/*sparse=*/false);

  for (const auto& column : columns_) {
    if (const auto velocity = layout.cells[column.cell].velocity)
      curves_.push_back({column_of(column.cell), column_of(*velocity)});
  }
  for (std::uint32_t index = 0; index < layout.cell_count; ++index) {
    if (layout.cells[index].is_owner_only) owner_only_cells_.push_back(index);
  }
  is_plain_ = lists_.empty() && curves_.empty();
  if (layout.parent && set != FieldSet::for_owner)
    parent_word_ = columns_[column_of(layout.slots[*layout.parent].cell)].first_word;
}

void RecordFormat::add_field(const RecordLayout& layout, std::size_t field) {
  const auto& [access, first, element] = layout.slots[field];
  const auto end = field + 1 < layout.field_count ? layout.slots[field + 1].cell : layout.cell_count;
  add_column(layout.cells[first], first, columns_);
  if (element) lists_.push_back({columns_.back(), element->cell_count});
  for (std::size_t cell = first + 1; cell < end; ++cell)
    add_column(layout.cells[cell], cell, element ? lists_.back().columns : columns_);
}

void RecordFormat::add_column(const Cell& cell, std::size_t index, std::vector<Column>& columns) {
  const auto number = cell.is_number()                    ? NumberFormat{cell}
                      : cell.type == Cell::Type::rotation ? rotation_component(cell.size)
                                                          : NumberFormat{Field::boolean({})};
  const auto count = word_count(cell);
  columns.push_back({cell.type, cell.is_stepped, static_cast<std::uint32_t>(index),
                     static_cast<std::uint32_t>(words_.size()), static_cast<std::uint32_t>(count), number});
  for (std::size_t word = 0; word < count; ++word) {
    const bool names_a_component = cell.type == Cell::Type::rotation && word == 0;
    words_.push_back({word_levels(cell, word), names_a_component ? WordFormat::Motion::jumps : motion_of(cell)});
  }
  has_only_numbers_ &= cell.is_number();
}

std::size_t RecordFormat::column_of(std::size_t cell) const noexcept {
  return static_cast<std::size_t>(std::ranges::find(columns_, cell, &Column::cell) - columns_.begin());
}

inline std::size_t RecordFormat::pack_columns(std::span<const Column> columns, const Record& record,
                                              std::span<Word> words) {
  std::size_t clamped = 0;
  const auto* cells = SceneBuilder::cells(record);
  for (const auto& column : columns) {
    const auto value = cells[column.cell];
    if (column.is_number() && column.number.holds(value)) {
      words[column.first_word] = column.number.quantise_held(value);
    } else if (!pack_other(record, column, words.subspan(column.first_word, column.word_count))) {
      ++clamped;
    }
  }
  return clamped;
}

std::size_t RecordFormat::pack(const Record& record, std::span<Word> words) const {
  const auto clamped = pack_columns(columns_, record, words);
  return lists_.empty() ? clamped : clamped + pack_lists(record, words);
}

// Beyond a list's end every word is 0, which costs nothing to send.
std::size_t RecordFormat::pack_lists(const Record& record, std::span<Word> words) const {
  std::size_t clamped = 0;
  for (const auto& list : lists_) {
    const auto used = list.used_columns(words);
    clamped += pack_columns(std::span{list.columns}.first(used), record, words);
    if (used == list.columns.size()) continue;
    const auto& last = list.columns.back();
    std::ranges::fill(words.first(last.first_word + last.word_count).subspan(list.columns[used].first_word), 0);
  }
  return clamped;
}

bool RecordFormat::pack_other(const Record& record, const Column& column, std::span<Word> words) {
  if (column.type == Cell::Type::rotation)
    return pack_rotation(SceneBuilder::rotation_in(record, column.cell), column.number, words);
  if (column.is_number()) {
    words[0] = column.number.quantise(SceneBuilder::cells(record)[column.cell]);
    return false;
  }
  const auto text = SceneBuilder::text_in(record, column.cell);
  if (column.type == Cell::Type::bytes) words[0] = static_cast<Word>(text.size());
  pack_text(text, words.subspan(column.type == Cell::Type::bytes ? 1 : 0));
  return true;
}

inline void RecordFormat::blend_columns(std::span<const Column> columns, Words from, Words to, double fraction,
                                        const RecordWriter& out) {
  auto* cells = SceneBuilder::cells(out);
  for (const auto& column : columns) {
    if (column.is_number()) {
      cells[column.cell] = column.number.blend(from[column.first_word], to[column.first_word], fraction);
    } else {
      blend_other(column, from, to, fraction, out);
    }
  }
}

[[gnu::flatten]] void RecordFormat::blend(Words from, Words to, double fraction, double seconds,
                                          const RecordWriter& out) const {
  blend_columns(columns_, from, to, fraction, out);
  if (is_plain_) return;
  unpack_lists(fraction < 1 ? from : to, out);
  bend(from, to, fraction, seconds, SceneBuilder::cells(out));
}

void RecordFormat::unpack_lists(Words words, const RecordWriter& out) const {
  for (const auto& list : lists_) {
    const auto used = list.used_columns(words);
    blend_columns(std::span{list.columns}.first(used), words, words, 0, out);
    std::fill_n(SceneBuilder::cells(out) + list.size.cell + 1 + used, list.columns.size() - used, 0);
  }
}

void RecordFormat::blend_other(const Column& column, Words from, Words to, double fraction, const RecordWriter& out) {
  if (column.is_stepped) fraction = fraction < 1 ? 0 : 1;
  const auto before = from.subspan(column.first_word, column.word_count);
  const auto after = to.subspan(column.first_word, column.word_count);
  if (column.type == Cell::Type::rotation)
    return SceneBuilder::set_rotation(out, column.cell, blend_rotations(before, after, fraction, column.number));

  const auto words = fraction < 1 ? before : after;
  std::array<char, max_unpacked_bytes> characters;  // NOLINT(*-member-init): only what is written is read
  SceneBuilder::set_text(out, column.cell,
                         column.type == Cell::Type::text
                             ? unpack_text(words, characters)
                             : unpack_bytes(words.subspan(1), std::span{characters}.first(words[0])));
}

// A cubic Hermite curve. What has not moved stays put, whatever its velocity says, as a car does against a wall.
void RecordFormat::bend(Words from, Words to, double fraction, double seconds, double* cells) const noexcept {
  for (const auto& curve : curves_) {
    const auto& value = columns_[curve.value];
    const auto& velocity = columns_[curve.velocity];
    if (from[value.first_word] == to[value.first_word] && from[velocity.first_word] == to[velocity.first_word])
      continue;

    const auto start = value.number.value(from[value.first_word]);
    const auto way = value.number.value(to[value.first_word]) - start;
    const auto first_slope = velocity.number.value(from[velocity.first_word]) * seconds;
    const auto last_slope = velocity.number.value(to[velocity.first_word]) * seconds;
    const auto t = std::min(fraction, 1.0);
    const auto bulge = t * (1 - t) * ((first_slope - way) * (1 - t) - (last_slope - way) * t);
    cells[value.cell] = value.number.clamp(start + way * t + bulge + last_slope * (fraction - t));
  }
}

void RecordFormat::blank_owner_only(const RecordWriter& out) const noexcept {
  for (const auto cell : owner_only_cells_) SceneBuilder::cells(out)[cell] = 0;
}

}  // namespace tactus
