#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include <tactus/scene.hpp>

#include "scene_builder.hpp"
#include "text.hpp"

namespace tactus {
namespace {

// Apart, so that the check around it stays small.
[[noreturn]] [[gnu::noinline]] void refuse_entity(const Schema& schema, std::size_t kind) {
  if (kind >= schema.kinds.size()) throw std::out_of_range{"the schema has no kind " + std::to_string(kind)};
  throw std::length_error{"a scene holds at most 262,144 entities"};
}

}  // namespace

void Record::refuse(std::span<const Field> fields, std::size_t field) {
  if (field >= fields.size()) throw std::out_of_range{"the schema has no field " + std::to_string(field) + " here"};
  throw std::invalid_argument{"the field " + quote(fields[field].name) + " has another type"};
}

std::int64_t Record::integer(std::size_t field) const { return std::llround(number(field)); }

Rotation Record::rotation(std::size_t field) const {
  const auto index = first_cell_ + checked(fields_, field, Field::Type::rotation);
  return scene_->rotations_[static_cast<std::size_t>(scene_->cells_[index])];
}

std::string_view Record::text(std::size_t field) const {
  const auto index = first_cell_ + checked(fields_, field, Field::Type::text);
  const auto& span = scene_->texts_[static_cast<std::size_t>(scene_->cells_[index])];
  return std::string_view{scene_->characters_}.substr(span.offset, span.size);
}

RecordWriter& RecordWriter::set(std::size_t field, const Rotation& value) {
  scene_->cells_[first_cell_ + Record::checked(fields_, field, Field::Type::rotation)] =
      static_cast<double>(scene_->rotations_.size());
  scene_->rotations_.push_back(value);
  return *this;
}

RecordWriter& RecordWriter::set(std::size_t field, std::string_view value) {
  scene_->cells_[first_cell_ + Record::checked(fields_, field, Field::Type::text)] =
      static_cast<double>(scene_->texts_.size());
  const auto kept = clip_text(value, fields_[field].size);
  scene_->texts_.push_back({scene_->characters_.size(), kept.size()});
  scene_->characters_.append(kept);
  return *this;
}

Scene::Scene(const Schema& schema) : schema_{&schema} {
  begin_record(room_, schema.room);
  clear();
}

// Each part is written in its place. Copying a whole that was just put together would stall the processor.
RecordWriter Scene::add(std::size_t kind, EntityId id, const EntityTraits& traits) {
  const auto count = entities_.size();
  if (kind >= schema_->kinds.size() || count == max_entities) refuse_entity(*schema_, kind);
  if (traits.place || traits.priority != 1) {
    auto& placed = placed_.emplace_back();
    placed.entity = static_cast<std::uint32_t>(count);
    placed.priority = traits.priority;
    placed.has_place = traits.place.has_value();
    if (traits.place) placed.place = {traits.place->x, traits.place->y};
  }
  if (traits.hidden) hidden_.push_back(count);
  auto& entity = entities_.emplace_back();
  entity.id = id;
  entity.kind = kind;
  if (traits.owner) entity.owner = *traits.owner;
  entity.teleports = traits.teleports;
  return begin_record(entity, schema_->kinds[kind].fields);
}

void Scene::show(EntityId id, PlayerId viewer) {
  if (sightings_.size() == max_sightings) throw std::length_error{"a scene takes at most 4,194,304 calls of show"};
  sightings_.push_back({id, viewer});
}

void Scene::set_view(PlayerId viewer, Place centre, double radius) {
  const auto later = std::ranges::lower_bound(views_, viewer, {}, &View::viewer);
  *(later != views_.end() && later->viewer == viewer ? later : views_.emplace(later)) = {viewer, centre, radius};
}

void SceneBuilder::copy_entity(const Scene& from, std::size_t place, Scene& to, EntityId id) {
  const auto& entity = from.entities_[place];
  EntityTraits traits{entity.owner, entity.teleports, std::ranges::binary_search(from.hidden_, place)};
  const auto placed = std::ranges::lower_bound(from.placed_, place, {}, &Scene::Placed::entity);
  if (placed != from.placed_.end() && placed->entity == place) {
    traits.priority = placed->priority;
    if (placed->has_place) traits.place = placed->place;
  }

  auto copy = to.add(entity.kind, id, traits);
  for (std::size_t field = 0; field < entity.fields_.size(); ++field) {
    switch (entity.fields_[field].type) {
      case Field::Type::rotation: copy.set(field, entity.rotation(field)); break;
      case Field::Type::text: copy.set(field, entity.text(field)); break;
      default: copy.set(field, entity.number(field));
    }
  }
  if (!traits.hidden) return;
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

RecordWriter Scene::edit_room() { return edit(room_); }

RecordWriter Scene::edit_player(PlayerId id) {
  if (const auto* found = player(id)) return edit(*found);
  Record nobodys;
  return begin_record(nobodys, schema_->player);
}

const Entity* Scene::entity(EntityId id) const noexcept {
  const auto found = std::ranges::find(entities_, id, &Entity::id);
  return found == entities_.end() ? nullptr : &*found;
}

const Entity* Scene::entity_of(PlayerId owner) const noexcept {
  const auto found = std::ranges::find_if(entities_, [&](const Entity& entity) { return entity.owner == owner; });
  return found == entities_.end() ? nullptr : &*found;
}

const Player* Scene::player(PlayerId id) const noexcept {
  const auto found = std::ranges::lower_bound(players_, id, {}, &Player::id);
  return found == players_.end() || found->id != id ? nullptr : &*found;
}

void Scene::clear() {
  entities_.clear();
  clear_all_but_entities();
}

void Scene::clear_all_but_entities() {
  players_.clear();
  hidden_.clear();
  sightings_.clear();
  placed_.clear();
  views_.clear();
  characters_.clear();
  rotations_.assign(1, Rotation{});
  texts_.assign(1, TextSpan{0, 0});
  std::fill_n(cells_.begin(), room_.fields_.size(), 0);
  drop_entities_from(entities_.size());
}

void Scene::drop_entities_from(std::size_t place) {
  entities_.resize(place);
  const Record& last = entities_.empty() ? room_ : entities_.back();
  const auto kept = last.first_cell_ + last.fields_.size();
  std::fill_n(cells_.data() + kept, std::exchange(used_cells_, kept) - kept, 0);
}

RecordWriter Scene::add_player(PlayerId id, std::string_view name, bool away) {
  return begin_record(players_.emplace_back(Player{{}, id, name, away}), schema_->player);
}

inline RecordWriter Scene::begin_record(Record& record, std::span<const Field> fields) {
  const auto first_cell = std::exchange(used_cells_, used_cells_ + fields.size());
  if (used_cells_ > cells_.size()) cells_.resize(2 * used_cells_);
  record.scene_ = this;
  record.fields_ = fields;
  record.first_cell_ = first_cell;
  return {*this, fields, first_cell};
}

}  // namespace tactus
