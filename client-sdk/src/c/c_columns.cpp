// Reading many values in one call. Every column is checked before any is written.
#include <array>
#include <cmath>
#include <limits>

#include "c/c_scene.hpp"
#include "scene/scene_builder.hpp"
#include "util/text.hpp"

namespace tactus::c {
namespace {

constexpr std::size_t max_columns = 256;

// Bytes, and names, by TACTUS_AS_...
constexpr std::array<std::size_t, 7> format_bytes{4, 8, 4, 8, 1, sizeof(tactus_id), sizeof(void*)};
constexpr std::array format_names{"a float", "a double", "an int32", "an int64", "a bool", "an id", "a record"};

constexpr unsigned as(int format) noexcept { return 1U << static_cast<unsigned>(format); }
constexpr unsigned as_fraction = as(TACTUS_AS_FLOAT) | as(TACTUS_AS_DOUBLE);
constexpr unsigned as_integer = as_fraction | as(TACTUS_AS_INT32) | as(TACTUS_AS_INT64);

// What a column can make of a field.
struct Shape {
  unsigned formats = 0;
  std::size_t components = 1;
};

Shape shape_of(const Field& field) noexcept {
  switch (field.type) {
    case Field::Type::scalar:
    case Field::Type::real:
    case Field::Type::angle: return {as_fraction};
    case Field::Type::vector: return {as_fraction, field.size};
    case Field::Type::rotation: return {as_fraction, 4};
    case Field::Type::integer:
      return {field.min >= INT32_MIN && field.max <= INT32_MAX ? as_integer : as_integer & ~as(TACTUS_AS_INT32)};
    case Field::Type::boolean: return {as_integer | as(TACTUS_AS_BOOL)};
    case Field::Type::enumeration:
    case Field::Type::list: return {as_integer};
    case Field::Type::reference:
    case Field::Type::parent: return {as(TACTUS_AS_ID)};
    default: return {};
  }
}

// By TACTUS_ENTITY_..., from the first.
constexpr std::array<Shape, 6> entity_shapes{
    {{as(TACTUS_AS_ID)}, {as_integer}, {as_integer}, {as_integer}, {as_fraction, 3}, {as_fraction, 4}}};

// Records of one layout.
struct Rows {
  const RecordLayout* layout;
  std::span<const Record* const> records;
  bool are_entities;
  const LentScene* scene;
  const tactus_record* only_handle = nullptr;  // unless they are the entities of a kind
};

// A prediction can set any number, so this does not count on the field's range.
template <class Number>
Number converted(double value) noexcept {
  if constexpr (std::is_floating_point_v<Number>) {
    return static_cast<Number>(value);
  } else {
    constexpr double most = std::min(static_cast<double>(std::numeric_limits<Number>::max()), 0x1p62);
    constexpr double least = std::max(static_cast<double>(std::numeric_limits<Number>::min()), -0x1p62);
    return std::isnan(value) ? Number{}
                             : static_cast<Number>(std::clamp(value + std::copysign(0.5, value), least, most));
  }
}

// One column that has been found to fit its field and its array.
class ColumnWriter {
 public:
  // The field is the column's own, or the member of an element.
  ColumnWriter(const tactus_column& column, std::uint32_t field, const Rows& rows)
      : column_{&column}, field_{field}, rows_{&rows} {
    const std::size_t of_entity = field - std::uint32_t{TACTUS_ENTITY_ID};
    const bool is_of_entity = rows.are_entities && of_entity < entity_shapes.size();
    if (!is_of_entity && field >= rows.layout->field_count) rows.layout->refuse(field);
    const auto shape = is_of_entity ? entity_shapes[of_entity] : shape_of(rows.layout->fields[field]);
    const auto bytes = item_of(format_bytes, static_cast<std::uint32_t>(column.format), "format");
    if (((shape.formats | as(TACTUS_AS_RECORD)) & as(column.format)) == 0)
      refuse(TACTUS_ERROR_ARGUMENT, std::string{"cannot hold its type or its range as "} +
                                        format_names[static_cast<std::size_t>(column.format)]);
    components_ = column.format == TACTUS_AS_RECORD ? 1 : shape.components;
    fit(components_ * bytes);
  }

  void write() const noexcept {
    if (column_->format == TACTUS_AS_RECORD) return put([this](const Record& row) { return handle_of(row); });
    if (field_ >= TACTUS_ENTITY_ID) return write_of_entities();

    const auto access = rows_->layout->slots[field_].access;
    const std::size_t first = rows_->layout->slots[field_].cell;
    if (access == RecordLayout::Access::reference)
      return put([first](const Record& row) { return id_of(SceneBuilder::seen_reference_in(row, first)); });
    if (access == RecordLayout::Access::rotation)
      return put_numbers([first](const Record& row) { return parts_of(SceneBuilder::rotation_in(row, first)); });
    put_numbers([first](const Record& row) { return SceneBuilder::cells(row) + first; });
  }

 private:
  static std::array<double, 4> parts_of(const Rotation& turn) noexcept { return {turn.x, turn.y, turn.z, turn.w}; }
  static std::array<double, 3> parts_of(const Vector3& place) noexcept { return {place.x, place.y, place.z}; }
  static std::array<double, 1> parts_of(int number) noexcept { return {static_cast<double>(number)}; }
  static const Entity& entity(const Record& row) noexcept { return static_cast<const Entity&>(row); }

  [[noreturn]] void refuse(tactus_result code, const std::string& why) const {
    const auto fields = rows_->layout->fields;
    throw Failure{code,
                  (field_ < fields.size() ? "the array for " + quote(fields[field_].name) : "an array") + ' ' + why};
  }

  void fit(std::size_t width) {
    stride_ = column_->stride_bytes != 0 ? column_->stride_bytes : width;
    if (stride_ < width)
      refuse(TACTUS_ERROR_ARGUMENT, "needs a stride of at least " + std::to_string(width) + " bytes");
    const auto count = rows_->records.size();
    if (count == 0) return;
    const auto capacity = column_->capacity_bytes < width ? 0 : (column_->capacity_bytes - width) / stride_ + 1;
    if (capacity < count)
      refuse(TACTUS_ERROR_TOO_SHORT,
             "holds " + std::to_string(capacity) + " rows, and there are " + std::to_string(count));
    present(column_->data, "a column's data");
  }

  [[nodiscard]] const tactus_record* handle_of(const Record& row) const noexcept {
    if (rows_->only_handle != nullptr) return rows_->only_handle;
    const auto position = static_cast<std::uint32_t>(rows_->scene->position_of(&entity(row)));
    return rows_->scene->record_handle(LentScene::first_entity_item + position);
  }

  void write_of_entities() const noexcept {
    switch (field_) {
      case TACTUS_ENTITY_ID: return put([](const Record& row) { return id_of(entity(row).id); });
      case TACTUS_ENTITY_POSITION:
        return put_numbers([this](const Record& row) { return parts_of(rows_->scene->position_of(&entity(row))); });
      case TACTUS_ENTITY_OWNER:
        return put_numbers([](const Record& row) { return parts_of(player_number(entity(row).owner)); });
      case TACTUS_ENTITY_TELEPORTS:
        return put_numbers([](const Record& row) { return parts_of(entity(row).teleports); });
      case TACTUS_ENTITY_WORLD_POSITION:
        return put_numbers([](const Record& row) { return parts_of(entity(row).world().position); });
      default: return put_numbers([](const Record& row) { return parts_of(entity(row).world().rotation); });
    }
  }

  // `parts` gives a row's components, as anything with an index.
  template <class Parts>
  void put_numbers(Parts parts) const noexcept {
    switch (column_->format) {
      case TACTUS_AS_FLOAT: return put_as<float>(parts);
      case TACTUS_AS_DOUBLE: return put_as<double>(parts);
      case TACTUS_AS_INT32: return put_as<std::int32_t>(parts);
      case TACTUS_AS_INT64: return put_as<std::int64_t>(parts);
      default: return put([&](const Record& row) { return parts(row)[0] >= 0.5; });
    }
  }

  template <class Number, class Parts>
  void put_as(Parts parts) const noexcept {
    for (std::size_t part = 0; part < components_; ++part)
      put([&, part](const Record& row) { return converted<Number>(parts(row)[part]); }, part * sizeof(Number));
  }

  // The array need not be aligned.
  template <class Get>
  void put(Get get, std::size_t offset = 0) const noexcept {
    auto* const data = static_cast<char*>(column_->data);
    const auto stride = stride_;
    for (const auto* row : rows_->records) {
      const auto value = get(*row);
      std::memcpy(data + offset, &value, sizeof value);  // NOLINT(bugprone-sizeof-expression): a handle is a value
      offset += stride;
    }
  }

  const tactus_column* column_;
  std::uint32_t field_;
  const Rows* rows_;
  std::size_t components_ = 1;
  std::size_t stride_ = 0;
};

// `each` is given a column, and a function to call with its writer.
template <class Each>
void write_columns(const tactus_column* columns, std::uint32_t count, Each each) {
  if (count > max_columns) throw std::out_of_range{"there are at most 256 columns"};
  const std::span all{count > 0 ? present(columns, "columns") : columns, count};
  for (const auto& column : all) each(column, [](const ColumnWriter& /*checked*/) {});
  for (const auto& column : all) each(column, [](const ColumnWriter& writer) { writer.write(); });
}

}  // namespace
}  // namespace tactus::c

using namespace tactus;
using namespace tactus::c;

tactus_result tactus_scene_read(const tactus_scene* scene, uint32_t kind, const tactus_column* columns,
                                uint32_t column_count, uint32_t* out_count) {
  return guarded([&] {
    *present(out_count, "out_count") = 0;
    auto& lent = LentScene::of(scene);
    if (lent.scene().schema().kinds.empty()) return;  // as before the join
    item_of(lent.scene().schema().kinds, kind, "kind");
    auto& found = lent.scratch.rows;
    found.clear();
    for (const auto& entity : lent.scene().entities()) {
      if (entity.kind == kind) found.push_back(&entity);
    }
    *out_count = count_of(found);

    const Rows rows{&SceneBuilder::layout(lent.scene(), kind), found, true, &lent};
    write_columns(columns, column_count, [&](const tactus_column& column, auto use) {
      if (column.field >= element_bit)
        throw std::invalid_argument{"a list's elements are read through each row's record"};
      use({column, column.field, rows});
    });
  });
}

tactus_result tactus_record_read(const tactus_record* record, const tactus_column* columns, uint32_t column_count) {
  return guarded([&]() -> tactus_result {
    const auto lent = LentRecord::of(record);
    if (lent.record == &lent.scene->scene().room() && lent.scene->scene().schema().room.empty()) return TACTUS_NONE;
    write_columns(columns, column_count, [&](const tactus_column& column, auto use) {
      const auto [located, field] = locate(*lent.record, column.field);
      const bool is_element = column.field >= element_bit;
      const auto* row = is_element ? &located : lent.record;
      const Rows rows{&SceneBuilder::layout(*row), {&row, 1}, lent.is_entity && !is_element, lent.scene, record};
      use({column, field, rows});
    });
    return TACTUS_OK;
  });
}
