#include <algorithm>
#include <limits>
#include <stdexcept>

#include <tactus/detail/record_layout.hpp>

#include "schema/cells.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

using Access = detail::RecordLayout::Access;

Access access_of(Field::Type type) noexcept {
  switch (type) {
    case Field::Type::rotation: return Access::rotation;
    case Field::Type::text:
    case Field::Type::bytes: return Access::text;
    case Field::Type::vector: return Access::vector;
    case Field::Type::reference:
    case Field::Type::parent: return Access::reference;
    case Field::Type::list: return Access::list;
    default: return Access::number;
  }
}

std::size_t own_cell_count(const Field& field) noexcept {
  if (field.type == Field::Type::vector) return field.size == 3 ? 3 : 2;
  return access_of(field.type) == Access::reference ? 2 : 1;
}

// Ranges may differ, as a struct is given the values and not their words.
bool is_read_alike(const Field& declared, const Field& actual) noexcept {
  return declared.name == actual.name && declared.type == actual.type &&
         own_cell_count(declared) == own_cell_count(actual) && declared.element.size() <= actual.element.size() &&
         std::equal(declared.element.begin(), declared.element.end(), actual.element.begin(), is_read_alike);
}

}  // namespace

Cell first_cell_of(const Field& field) noexcept {
  constexpr double largest_float = std::numeric_limits<float>::max();
  const auto integer = [](double min, double max) {
    return Cell{.type = Cell::Type::integer, .min = min, .max = max, .precision = 1, .is_stepped = true};
  };
  const Cell scalar{.min = field.min, .max = field.max, .precision = field.precision};
  const Cell real{.type = Cell::Type::real, .min = -largest_float, .max = largest_float};
  switch (field.type) {
    case Field::Type::scalar: return scalar;
    case Field::Type::real: return real;
    case Field::Type::vector: return field.precision == 0 ? real : scalar;
    case Field::Type::angle: return {.type = Cell::Type::angle, .size = field.size};
    case Field::Type::rotation: return {.type = Cell::Type::rotation, .size = field.size};
    case Field::Type::text: return {.type = Cell::Type::text, .size = field.size, .is_stepped = true};
    case Field::Type::bytes: return {.type = Cell::Type::bytes, .size = field.size, .is_stepped = true};
    case Field::Type::integer: return integer(field.min, field.max);
    case Field::Type::boolean: return integer(0, 1);
    case Field::Type::enumeration: return integer(0, static_cast<double>(field.names.size()) - 1);
    case Field::Type::list: return integer(0, field.size);
    default: return integer(0, UINT32_MAX);
  }
}

detail::RecordLayout::RecordLayout(std::span<const Field> of_fields, std::string_view of_kind)
    : field_count{of_fields.size()}, fields{of_fields}, kind_name{of_kind} {
  slots.reserve(field_count);
  cells.reserve(field_count);
  for (const auto& field : fields) {
    if (field.type == Field::Type::parent) parent = slots.size();
    auto& slot = slots.emplace_back(Slot{access_of(field.type), static_cast<std::uint32_t>(cells.size())});
    cells.insert(cells.end(), own_cell_count(field), first_cell_of(field));
    cells[slot.cell].is_reference = slot.access == Access::reference;
    if (field.type == Field::Type::list) {
      slot.element = std::make_unique<RecordLayout>(field.element);
      if (cells.size() + std::uint64_t{field.size} * (slot.element->cell_count + 1) > 4 * max_message_bytes)
        throw std::length_error{"the list " + quote(field.name) + " is too long"};
      for (std::size_t index = 0; index < field.size; ++index)
        cells.insert(cells.end(), slot.element->cells.begin(), slot.element->cells.end());
    }
    for (auto& cell : std::span{cells}.subspan(slot.cell)) {
      cell.is_sparse = field.type == Field::Type::list || field.type == Field::Type::bytes;
      cell.is_stepped = cell.is_stepped || cell.is_sparse || field.is_stepped;
      cell.is_owner_only = field.is_owner_only;
    }
  }
  cell_count = cells.size();

  for (std::size_t index = 0; index < field_count; ++index) {
    const auto velocity = std::ranges::find(fields, fields[index].velocity, &Field::name);
    if (fields[index].velocity.empty() || velocity == fields.end()) continue;
    const auto first = slots[static_cast<std::size_t>(velocity - fields.begin())].cell;
    for (std::uint32_t part = 0; part < own_cell_count(fields[index]); ++part)
      cells[slots[index].cell + part].velocity = first + part;
  }
}

void detail::RecordLayout::refuse(std::size_t field) const {
  if (field >= field_count) throw std::out_of_range{"the schema has no field " + std::to_string(field) + " here"};
  throw std::invalid_argument{"the field " + quote(fields[field].name) + " has another type"};
}

void detail::RecordLayout::compare_with(const Kind& declared, const char* mark) const {
  const auto [own, theirs] = std::ranges::mismatch(declared.fields, fields, is_read_alike);
  if (own == declared.fields.end())
    return matches[1].store(matches[0].exchange(mark, std::memory_order_relaxed), std::memory_order_relaxed);
  if (!declared.name.empty() && !kind_name.empty() && declared.name != kind_name)
    throw std::invalid_argument{"the entity is of the kind " + quote(kind_name) + ", and not " + quote(declared.name)};
  const auto whose = declared.name.empty() ? "a struct" : quote(declared.name);
  throw std::invalid_argument{"the field " + quote(own->name) + " of " + whose + " is not in the schema" +
                              (theirs == fields.end()      ? ""
                               : theirs->name == own->name ? " with that type"
                                                           : ", which has " + quote(theirs->name) + " in its place")};
}

}  // namespace tactus
