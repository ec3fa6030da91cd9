#include <charconv>
#include <stdexcept>

#include <tactus/detail/message_codec.hpp>

#include "schema/quantise.hpp"
#include "schema/schema_rules.hpp"
#include "util/decimal.hpp"
#include "util/text.hpp"

namespace tactus::detail {
namespace {

constexpr std::string_view placeholder = "{}";

std::span<char> claim(std::span<char>& space, std::size_t bytes) {
  if (bytes > space.size()) throw std::length_error{"a message holds at most 16,384 bytes"};
  return std::exchange(space, space.subspan(bytes)).first(bytes);
}

void put(std::span<char>& space, std::string_view text) { std::ranges::copy(text, claim(space, text.size()).begin()); }

std::string_view take(UnreadBytes& unread, std::size_t bytes) noexcept {
  if (bytes > unread.bytes.size()) unread.fail();
  return unread.ok ? std::exchange(unread.bytes, unread.bytes.substr(bytes)).substr(0, bytes) : std::string_view{};
}

void expect(UnreadBytes& unread, std::string_view text) noexcept {
  if (take(unread, text.size()) != text) unread.fail();
}

std::string_view next_literal(std::string_view& pattern) noexcept {
  const auto literal = pattern.substr(0, pattern.find(placeholder));
  pattern.remove_prefix(std::min(literal.size() + placeholder.size(), pattern.size()));
  return literal;
}

}  // namespace

void MessageWriter::put_word(std::uint32_t word, std::uint64_t levels) const {
  for (auto& byte : claim(*space_, bytes_for(levels))) byte = static_cast<char>(std::exchange(word, word >> 8U));
}

void MessageWriter::set(std::size_t field, double value) const {
  const NumberFormat format{fields_[field]};
  put_word(format.quantise(value), format.levels());
}

void MessageWriter::set(std::size_t field, const Rotation& value) const {
  const auto cell = first_cell_of(fields_[field]);
  std::array<Word, rotation_words> words{};
  pack_rotation(value, rotation_component(cell.size), words);
  for (std::size_t word = 0; word < words.size(); ++word) put_word(words[word], word_levels(cell, word));
}

void MessageWriter::set(std::size_t field, std::string_view value) const {
  if (fields_[field].type == Field::Type::text)
    value = clip_text(value.substr(0, value.find('\0')), fields_[field].size);
  resize(field, value.size());
  put(*space_, value);
}

void MessageWriter::set_vector(std::size_t field, const Vector3& value) const {
  set(field, value.x);
  set(field, value.y);
  if (fields_[field].size == 3) set(field, value.z);
}

void MessageWriter::set_reference(std::size_t /*field*/, std::optional<EntityId> value) const {
  put_word(value ? 1 : 0, 2);
  if (!value) return;
  put_word(value->index);
  put_word(value->generation);
}

void MessageWriter::resize(std::size_t field, std::size_t size) const {
  require_within_bound(fields_[field], size);
  put_word(static_cast<Word>(size), fields_[field].size + 1ULL);
}

std::uint32_t MessageReader::take_word(std::uint64_t levels) const noexcept {
  Word word = 0;
  for (unsigned shift = 0; const char byte : take(*unread_, bytes_for(levels)))
    word |= Word{static_cast<unsigned char>(byte)} << std::exchange(shift, shift + 8);
  if (word >= levels) unread_->fail();
  return unread_->ok ? word : 0;
}

double MessageReader::number(std::size_t field) const noexcept {
  const NumberFormat format{fields_[field]};
  return format.value(take_word(format.levels()));
}

Rotation MessageReader::rotation(std::size_t field) const noexcept {
  const auto cell = first_cell_of(fields_[field]);
  std::array<Word, rotation_words> words{};
  for (std::size_t word = 0; word < words.size(); ++word) words[word] = take_word(word_levels(cell, word));
  return blend_rotations(words, words, 0, rotation_component(cell.size));
}

std::string_view MessageReader::text(std::size_t field) const noexcept {
  const auto bytes = take(*unread_, size(field));
  if (fields_[field].type == Field::Type::text && bytes.find('\0') != std::string_view::npos) unread_->fail();
  return bytes;
}

Vector3 MessageReader::vector(std::size_t field) const noexcept {
  return {number(field), number(field), fields_[field].size == 3 ? number(field) : 0};
}

std::optional<EntityId> MessageReader::reference(std::size_t /*field*/) const noexcept {
  if (take_word(2) == 0) return std::nullopt;
  const EntityId id{take_word(), take_word()};
  return id.index == UINT32_MAX ? std::nullopt : std::optional{id};  // as in a scene, which has no word for that index
}

void PatternWriter::put_literal() const { put(*space_, next_literal(*pattern_)); }

void PatternWriter::set(std::size_t field, double value) const { put_number(next_literal(*pattern_), field, value); }

void PatternWriter::set_vector(std::size_t field, const Vector3& value) const {
  set(field, value.x);
  put_number(" ", field, value.y);
  if (fields_[field].size == 3) put_number(" ", field, value.z);
}

void PatternWriter::put_number(std::string_view before, std::size_t field, double value) const {
  put(*space_, before);
  const auto cell = first_cell_of(fields_[field]);
  const NumberFormat format{cell};
  const auto held = [&](double any) { return format.holds(any) ? any : format.clamp(std::isnan(any) ? 0 : any); };
  if (const auto scale = 1 / cell.precision; std::isfinite(scale)) value = std::round(held(value) * scale) / scale;
  DecimalBuffer buffer;  // NOLINT(*-member-init): only what is written is read
  put(*space_, write_decimal(buffer, held(value)));
}

void PatternReader::take_literal() const noexcept { expect(*unread_, next_literal(*pattern_)); }

double PatternReader::number(std::size_t field) const noexcept { return take_number(next_literal(*pattern_), field); }

Vector3 PatternReader::vector(std::size_t field) const noexcept {
  return {number(field), take_number(" ", field), fields_[field].size == 3 ? take_number(" ", field) : 0};
}

double PatternReader::take_number(std::string_view before, std::size_t field) const noexcept {
  expect(*unread_, before);
  const auto cell = first_cell_of(fields_[field]);
  const auto* first = unread_->bytes.data();
  double value = 0;
  const auto [end, error] = read_number(unread_->bytes, value);
  take(*unread_, static_cast<std::size_t>(end - first));
  const bool is_fraction = cell.type == Cell::Type::integer && value != std::floor(value);
  if (error != std::errc{} || !NumberFormat{cell}.holds(value) || is_fraction) unread_->fail();
  return unread_->ok ? value : 0;
}

}  // namespace tactus::detail
