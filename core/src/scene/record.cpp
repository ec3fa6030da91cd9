#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <tactus/scene.hpp>

#include "scene/scene_builder.hpp"
#include "schema/schema_rules.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

// Where the element's cells begin among those of the list's record.
std::size_t element_cell(const RecordLayout& layout, const double* cells, std::size_t field, std::size_t index) {
  const auto cell = layout.cell_of(field, RecordLayout::Access::list);
  if (static_cast<double>(index) < cells[cell]) return cell + 1 + index * layout.slots[field].element->cell_count;
  throw std::out_of_range{"the list " + quote(layout.fields[field].name) + " has no element " + std::to_string(index)};
}

// By the convention that `Entity::world` states.
Transform own_transform(const Entity& entity) {
  const auto fields = SceneBuilder::layout(entity).fields;
  const auto first = [&](Field::Type type) {
    return static_cast<std::size_t>(std::ranges::find(fields, type, &Field::type) - fields.begin());
  };
  const auto vector = first(Field::Type::vector);
  const auto rotation = first(Field::Type::rotation);
  const auto angle = first(Field::Type::angle);

  Transform own;
  if (vector < fields.size()) own.position = entity.vector(vector);
  if (rotation < fields.size()) {
    own.rotation = entity.rotation(rotation);
  } else if (angle < fields.size()) {
    own.rotation = Rotation::about({0, 0, 1}, entity.number(angle));
  }
  return own;
}

}  // namespace

Rotation Record::rotation(std::size_t field) const {
  return SceneBuilder::rotation_in(*this, layout_->cell_of(field, Access::rotation));
}

std::string_view Record::text(std::size_t field) const {
  return SceneBuilder::text_in(*this, layout_->cell_of(field, Access::text));
}

std::optional<EntityId> Record::reference(std::size_t field) const {
  return SceneBuilder::seen_reference_in(*this, layout_->cell_of(field, Access::reference));
}

std::size_t Record::size(std::size_t field) const {
  const auto cell = layout_->cell_of(field, Access::list);
  return static_cast<std::size_t>(cells()[cell]);
}

Record Record::element(std::size_t field, std::size_t index) const {
  if (field >= layout_->field_count) layout_->refuse(field);
  auto element = *this;
  element.first_cell_ += element_cell(*layout_, cells(), field, index);
  element.layout_ = layout_->slots[field].element.get();
  return element;
}

const Entity* Entity::parent() const noexcept {
  const auto its_id = SceneBuilder::parent_id(*this);
  return its_id ? SceneBuilder::scene_of(*this).entity(*its_id) : nullptr;
}

Transform Entity::world() const {
  auto world = own_transform(*this);
  const auto* ancestor = parent();
  for (std::size_t count = 0; ancestor != nullptr && count < max_ancestors; ++count, ancestor = ancestor->parent())
    world = world.within(own_transform(*ancestor));
  return world;
}

RecordWriter& RecordWriter::set(std::size_t field, const Rotation& value) {
  SceneBuilder::set_rotation(*this, layout_->cell_of(field, Access::rotation), value);
  return *this;
}

RecordWriter& RecordWriter::set(std::size_t field, std::string_view value) {
  const auto cell = layout_->cell_of(field, Access::text);
  const auto& declared = layout_->fields[field];
  if (declared.type == Field::Type::bytes) require_within_bound(declared, value.size());
  SceneBuilder::set_text(*this, cell, clip_text(value, declared.size));
  return *this;
}

// The highest index is the one that cannot be stored, and Tactus keeps it for itself.
RecordWriter& RecordWriter::set_reference(std::size_t field, std::optional<EntityId> value) {
  auto* cell = cells() + layout_->cell_of(field, Access::reference);
  cell[0] = value ? value->index + 1 : 0;
  cell[1] = cell[0] != 0 ? value->generation : 0;
  return *this;
}

// What is beyond the end is blank, so that equal lists have equal words.
RecordWriter& RecordWriter::resize(std::size_t field, std::size_t size) {
  auto* cell = cells() + layout_->cell_of(field, Access::list);
  require_within_bound(layout_->fields[field], size);
  const auto old_size = static_cast<std::size_t>(std::exchange(*cell, static_cast<double>(size)));
  const auto stride = layout_->slots[field].element->cell_count;
  if (size < old_size) std::fill(cell + 1 + size * stride, cell + 1 + old_size * stride, 0);
  return *this;
}

RecordWriter RecordWriter::element(std::size_t field, std::size_t index) {
  const auto first_cell = first_cell_ + element_cell(*layout_, cells(), field, index);
  return {*scene_, *layout_->slots[field].element, first_cell};
}

}  // namespace tactus
