#include "history/scene_interpolator.hpp"

#include <utility>

#include "scene/scene_builder.hpp"
#include "schema/schema_rules.hpp"

namespace tactus {

SceneInterpolator::SceneInterpolator(const Schema& schema) : scene_{schema}, has_parents_{has_parents(schema)} {
  SceneBuilder::mark_as_seen(scene_);
}

void SceneInterpolator::begin() {
  if (std::exchange(is_rearranged_, false)) {
    SceneBuilder::clear(scene_);
    versions_.clear();
  }
  SceneBuilder::clear_all_but_entities(scene_);
  place_ = 0;
}

void SceneInterpolator::end() { drop_leftovers(); }

void SceneInterpolator::add(const PackedScene::Item& item, const Sample& from, const Sample& to, double tick,
                            Version version, bool with_owner_only) {
  const bool is_entity = space_of(item.key) == Space::entity;
  if (is_entity && place_ == max_entities) return;
  const auto fraction = fraction_at(*item.table, from, to, tick);
  const auto state = fraction < 1 ? from.state : to.state;
  const auto record = is_entity ? add_entity(item, state, version) : add_other(item, state);
  blend(*item.table, from, to, fraction, record);
  if (!with_owner_only) item.table->fields.blank_owner_only(record);
}

void SceneInterpolator::overlay(const PackedScene::Item& item, const Sample& from, const Sample& to, double tick,
                                bool with_owner_only) {
  const auto fraction = fraction_at(*item.table, from, to, tick);
  const auto index = index_of_key(item.key);
  if (space_of(item.key) == Space::player) {
    if (const auto* player = scene_.player(static_cast<PlayerId>(index)))
      blend(*item.table, from, to, fraction, SceneBuilder::edit(scene_, *player));
    return;
  }
  const auto* entity = space_of(item.key) == Space::entity ? scene_.entity({index, item.generation}) : nullptr;
  if (entity == nullptr || entity->kind != item.table->kind) return;
  const auto owner = entity->owner ? *entity->owner + 1U : 0;
  if (with_owner_only && owner != from.state[owner_word] && owner != to.state[owner_word]) return;
  blend(*item.table, from, to, fraction, edit(*entity));
  if (!with_owner_only) item.table->fields.blank_owner_only(edit(*entity));
}

inline double SceneInterpolator::fraction_at(const Table& table, const Sample& from, const Sample& to,
                                             double tick) noexcept {
  if (from.tick == to.tick) return 0;
  const auto fraction = (tick - static_cast<double>(from.tick)) / static_cast<double>(to.tick - from.tick);
  return table.is_continuous(from.state, to.state) ? fraction : fraction < 1 ? 0 : 1;
}

inline void SceneInterpolator::blend(const Table& table, const Sample& from, const Sample& to, double fraction,
                                     const RecordWriter& out) const {
  const auto seconds = static_cast<double>(to.tick - from.tick) * table.tick_seconds * speed_;
  table.fields.blend(from.state.subspan(first_field_word), to.state.subspan(first_field_word), fraction, seconds, out);
}

inline RecordWriter SceneInterpolator::add_entity(const PackedScene::Item& item, Words state, Version version) {
  if (place_ == versions_.size() || scene_.entities()[place_].kind != item.table->kind) {
    drop_leftovers();
    scene_.add(item.table->kind, {});
    versions_.emplace_back();
  }
  // Texts and rotations do not outlast their scene.
  versions_[place_] = item.table->fields.has_only_numbers() ? version : no_version;
  auto& entity = SceneBuilder::entity_at(scene_, place_++);
  entity.id = {index_of_key(item.key), item.generation};
  entity.teleports = static_cast<std::uint8_t>(state[teleports_word]);
  entity.owner.reset();
  if (state[owner_word] != 0) entity.owner = static_cast<PlayerId>(state[owner_word] - 1);
  return SceneBuilder::edit(scene_, entity);
}

RecordWriter SceneInterpolator::add_other(const PackedScene::Item& item, Words state) {
  drop_leftovers();
  if (space_of(item.key) == Space::room) return scene_.edit_room();
  const auto extra = state.first(item.table->state_words()).last(player_extra_words);
  const auto place = scene_.players().size();
  if (place == names_.size()) names_.emplace_back();
  return SceneBuilder::add_player(scene_, static_cast<PlayerId>(index_of_key(item.key)),
                                  unpack_text(extra.subspan(1), names_[place]), extra[0] != 0);
}

void SceneInterpolator::drop_leftovers() {
  if (place_ == versions_.size()) return;
  SceneBuilder::drop_entities_from(scene_, place_);
  versions_.resize(place_);
}

RecordWriter SceneInterpolator::edit(const Entity& entity) { return SceneBuilder::edit(scene_, touch(entity)); }

void SceneInterpolator::set_teleports(const Entity& entity, std::uint8_t teleports) noexcept {
  touch(entity).teleports = teleports;
}

const Entity& SceneInterpolator::insert(const Entity& entity) {
  const auto& copy = SceneBuilder::insert_in_order(scene_, entity);
  note_rearranged();
  return copy;
}

void SceneInterpolator::erase(const Entity& entity) {
  SceneBuilder::erase(scene_, entity);
  note_rearranged();
}

void SceneInterpolator::drop_orphans() {
  if (has_parents_ && SceneBuilder::drop_orphans(scene_, orphans_)) note_rearranged();
}

void SceneInterpolator::note_rearranged() {
  is_rearranged_ = true;
  versions_.resize(scene_.entities().size());
}

Entity& SceneInterpolator::touch(const Entity& entity) noexcept {
  const auto place = static_cast<std::size_t>(&entity - scene_.entities().data());
  versions_[place] = no_version;
  return SceneBuilder::entity_at(scene_, place);
}

}  // namespace tactus
