#include "sim/scene_interpolator.hpp"

#include <utility>

#include "scene_builder.hpp"

namespace tactus {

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
                            Version version) {
  const bool is_entity = space_of(item.key) == Space::entity;
  if (is_entity && place_ == max_entities) return;
  auto fraction =
      from.tick == to.tick ? 0 : (tick - static_cast<double>(from.tick)) / static_cast<double>(to.tick - from.tick);
  if (from.state[teleports_word] != to.state[teleports_word]) fraction = fraction < 1 ? 0 : 1;

  const auto state = fraction < 1 ? from.state : to.state;
  auto record = is_entity ? add_entity(item, state, version) : add_other(item, state);
  item.table->fields.blend(from.state.subspan(first_field_word), to.state.subspan(first_field_word), fraction, record);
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
