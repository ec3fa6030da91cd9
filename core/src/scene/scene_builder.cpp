#include "scene/scene_builder.hpp"

#include <algorithm>

namespace tactus {
namespace {

bool is_orphan(const Entity& entity) noexcept {
  const auto* ancestor = &entity;
  for (std::size_t count = 0; ancestor != nullptr && count <= max_ancestors; ++count, ancestor = ancestor->parent()) {
    if (!SceneBuilder::parent_id(*ancestor)) return false;
  }
  return true;
}

}  // namespace

void SceneBuilder::copy_cell(const Record& from, std::size_t cell, const RecordWriter& to) {
  const auto& type = from.layout_->cells[cell];
  if (type.is_number() || cells(from)[cell] == 0) {
    cells(to)[cell] = cells(from)[cell];
  } else if (type.type == Cell::Type::rotation) {
    set_rotation(to, cell, rotation_in(from, cell));
  } else {
    set_text(to, cell, text_in(from, cell));
  }
}

void SceneBuilder::copy_cells(const Record& from, const RecordWriter& to) {
  for (std::size_t cell = 0; cell < from.layout_->cell_count; ++cell) copy_cell(from, cell, to);
}

void SceneBuilder::copy_entity(const Scene& from, std::size_t place, Scene& to, EntityId id) {
  const auto& entity = from.entities_[place];
  EntityTraits traits{entity.owner, entity.teleports, std::ranges::binary_search(from.hidden_, place)};
  const auto placed = std::ranges::lower_bound(from.placed_, place, {}, &Scene::Placed::entity);
  if (placed != from.placed_.end() && placed->entity == place) {
    traits.priority = placed->priority;
    if (placed->has_place) traits.place = placed->place;
  }

  copy_cells(entity, to.add(entity.kind, id, traits));
  if (!traits.hidden) return;
  if (is_withheld(from, place)) to.withheld_.push_back(to.hidden_.back());
  for (const auto& sighting : from.sightings_) {
    if (sighting.id == entity.id) to.show(id, sighting.viewer);
  }
}

const Entity& SceneBuilder::insert_in_order(Scene& scene, const Entity& of_another) {
  const auto& from = *of_another.scene_;
  copy_entity(from, static_cast<std::size_t>(&of_another - from.entities_.data()), scene, of_another.id);
  auto& entities = scene.entities_;
  const auto copy = entities.back();
  entities.pop_back();
  const auto place = std::ranges::lower_bound(entities, copy.id.index, {}, [](auto& one) { return one.id.index; });
  return place != entities.end() && place->id.index == copy.id.index ? *place = copy : *entities.insert(place, copy);
}

// Entities are moved only once all have been judged, as finding a parent needs them in order.
bool SceneBuilder::drop_orphans(Scene& scene, std::vector<EntityId>& scratch) {
  scratch.clear();
  for (const auto& entity : scene.entities_) {
    if (is_orphan(entity)) scratch.push_back(entity.id);
  }
  if (scratch.empty()) return false;
  std::erase_if(scene.entities_, [&](const Entity& entity) {
    return std::ranges::binary_search(scratch, entity.id.index, {}, &EntityId::index);
  });
  return true;
}

}  // namespace tactus
