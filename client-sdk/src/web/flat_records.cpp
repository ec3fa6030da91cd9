#include "web/flat_records.hpp"

#include <stdexcept>

#include "util/text.hpp"

namespace tactus {
namespace {

// Has the calls of a RecordWriter.
class FlatWriter {
 public:
  FlatWriter(FlatImage& image, const FlatLayout& layout, std::size_t first_cell) noexcept
      : image_{&image}, layout_{&layout}, first_cell_{first_cell} {}

  void set(std::size_t field, double value) const noexcept { *cells(field) = value; }
  void set(std::size_t field, const Rotation& value) const noexcept {
    put(field, {value.x, value.y, value.z, value.w});
  }
  void set(std::size_t field, std::string_view value) const {
    put(field, {static_cast<double>(image_->characters.size()), static_cast<double>(value.size())});
    image_->characters += value;
  }
  void set_vector(std::size_t field, const Vector3& value) const noexcept {
    std::copy_n(std::array{value.x, value.y, value.z}.begin(), layout_->fields[field].size, cells(field));
  }
  void set_reference(std::size_t field, std::optional<EntityId> value) const noexcept {
    put(field, {value ? value->index : -1.0, value ? value->generation : 0.0});
  }
  void resize(std::size_t field, std::size_t size) const noexcept { set(field, static_cast<double>(size)); }
  [[nodiscard]] FlatWriter element(std::size_t field, std::size_t index) const noexcept {
    const auto& element = layout_->elements[field];
    return {*image_, element, first_cell_ + layout_->offsets[field] + 1 + index * element.width};
  }

 private:
  [[nodiscard]] double* cells(std::size_t field) const noexcept {
    return &image_->cells[first_cell_ + layout_->offsets[field]];
  }
  void put(std::size_t field, std::initializer_list<double> values) const noexcept {
    std::ranges::copy(values, cells(field));
  }

  FlatImage* image_;
  const FlatLayout* layout_;
  std::size_t first_cell_;
};

std::size_t width_of(const Field& field, const FlatLayout& element) noexcept {
  switch (field.type) {
    case Field::Type::rotation: return 4;
    case Field::Type::vector: return field.size;
    case Field::Type::text:
    case Field::Type::bytes:
    case Field::Type::reference:
    case Field::Type::parent: return 2;
    case Field::Type::list: return 1 + field.size * element.width;
    default: return 1;
  }
}

}  // namespace

FlatLayout::FlatLayout(std::span<const Field> of_fields) : fields{of_fields} {
  for (const auto& field : fields) {
    offsets.push_back(width);
    width += width_of(field, elements.emplace_back(field.element));
  }
}

void FlatImage::add_text(std::string_view text) {
  add({static_cast<double>(characters.size()), static_cast<double>(text.size())});
  characters += text;
}

void FlatImage::add_record(const FlatLayout& layout, const Record& record) {
  cells.resize(cells.size() + layout.width);
  put_record(cells.size() - layout.width, layout, record);
}

void FlatImage::put_record(std::size_t first_cell, const FlatLayout& layout, const Record& record) {
  if (first_cell + layout.width > cells.size()) throw std::out_of_range{"the record is not in the image"};
  copy_fields(layout.fields, record, FlatWriter{*this, layout, first_cell});
}

std::uint32_t whole_number(double number, std::uint32_t most) {
  if (number >= 0 && number <= most) return static_cast<std::uint32_t>(number);
  throw std::out_of_range{"a whole number from 0 to " + std::to_string(most) + " is needed"};
}

double FlatReader::cell(std::size_t field, std::size_t part) const {
  return image_->cells.at(first_cell_ + layout_->offsets[field] + part);
}

Rotation FlatReader::rotation(std::size_t field) const {
  return {cell(field, 0), cell(field, 1), cell(field, 2), cell(field, 3)};
}

std::string_view FlatReader::text(std::size_t field) const {
  return std::string_view{image_->characters}.substr(whole_number(cell(field, 0)), whole_number(cell(field, 1)));
}

Vector3 FlatReader::vector(std::size_t field) const {
  return {cell(field, 0), cell(field, 1), layout_->fields[field].size == 3 ? cell(field, 2) : 0};
}

std::optional<EntityId> FlatReader::reference(std::size_t field) const {
  if (cell(field, 0) < 0) return std::nullopt;
  return EntityId{whole_number(cell(field, 0)), whole_number(cell(field, 1))};
}

std::size_t FlatReader::size(std::size_t field) const {
  return whole_number(cell(field, 0), layout_->fields[field].size);
}

FlatReader FlatReader::element(std::size_t field, std::size_t index) const noexcept {
  const auto& element = layout_->elements[field];
  return {*image_, element, first_cell_ + layout_->offsets[field] + 1 + index * element.width};
}

}  // namespace tactus
