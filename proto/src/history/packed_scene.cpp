#include "history/packed_scene.hpp"

#include <algorithm>

#include "scene/scene_builder.hpp"

namespace tactus {

void PackedScene::begin(std::int64_t tick) noexcept {
  tick_ = tick;
  items_.clear();
  used_words_ = 0;
  sightings_.clear();
}

std::size_t PackedScene::pack(const SnapshotFormat& format, std::int64_t tick, const Scene& scene, ShowBy show_by) {
  begin(tick);
  std::size_t clamped = 0;
  for (const auto& entity : scene.entities()) {
    const auto& table = format.table(Space::entity, entity.kind);
    clamped += table.pack(
        entity,
        add({.key = make_key(Space::entity, entity.id.index), .generation = entity.id.generation, .table = &table}));
  }
  for (const auto place : SceneBuilder::hidden(scene)) items_[place].hidden = true;
  if (!std::ranges::is_sorted(items_, {}, &Item::key)) std::ranges::sort(items_, {}, &Item::key);
  if (const auto twin = std::ranges::adjacent_find(items_, {}, &Item::key); twin != items_.end()) {
    refuse_twins(index_of_key(twin->key));
  }

  for (const auto& [id, viewer] : SceneBuilder::sightings(scene)) {
    if (show_by == ShowBy::index || !is_replaced(id)) sightings_.push_back(sighting(viewer, id.index));
  }
  std::ranges::sort(sightings_);

  for (const auto& player : scene.players()) {
    const auto& table = format.table(Space::player);
    clamped += table.pack(player, add({.key = make_key(Space::player, player.id), .table = &table}));
  }
  const auto& table = format.table(Space::room);
  return clamped + table.pack(scene.room(), add({.key = make_key(Space::room, 0), .table = &table}));
}

bool PackedScene::is_replaced(EntityId id) const noexcept {
  const auto key = make_key(Space::entity, id.index);
  const auto item = std::ranges::lower_bound(items_, key, {}, &Item::key);
  return item != items_.end() && item->key == key && item->generation != id.generation;
}

void PackedScene::save(Writer& out) const {
  out.write(tick_, sightings_, static_cast<std::uint32_t>(items_.size()));
  for (const auto& item : items_) {
    out.write(item.key, item.generation, static_cast<std::uint16_t>(item.table->kind), item.hidden, state(item));
  }
}

void PackedScene::load(Reader& in, const SnapshotFormat& format) {
  constexpr auto room_key = make_key(Space::room, 0);
  std::uint32_t count = 0;
  in.read(tick_, sightings_, count);
  items_.clear();
  used_words_ = 0;
  for (; count > 0; --count) {
    Item item;
    std::uint16_t kind = 0;
    in.read(item.key, item.generation, kind, item.hidden);
    const auto space = space_of(item.key);
    in.require(item.key <= room_key && (items_.empty() || item.key > items_.back().key) &&
                   (space != Space::entity || (kind < format.kind_count() && items_.size() < max_entities)) &&
                   (space != Space::player || index_of_key(item.key) < max_room_size),
               "a past scene has an entry that cannot be");
    item.table = &format.table(space, kind);
    auto state = add(item);
    in.read(state);
    in.require(
        std::ranges::equal(state.subspan(first_field_word), item.table->words, std::less{}, {}, &WordFormat::levels),
        "a past scene has a value out of range");
  }
  in.require(is_well_formed(), "a past scene is malformed");
}

bool PackedScene::is_well_formed() const noexcept {
  return tick_ >= 0 && std::ranges::is_sorted(sightings_) && !items_.empty() &&
         items_.back().key == make_key(Space::room, 0) &&
         (items_.size() <= max_entities || space_of(items_[max_entities].key) != Space::entity);
}

std::span<Word> PackedScene::add(Item item) {
  item.first_word = static_cast<std::uint32_t>(used_words_);
  used_words_ += item.table->state_words();
  if (used_words_ > words_.size()) words_.resize(2 * used_words_);
  items_.push_back(item);
  return std::span{words_}.subspan(item.first_word, item.table->state_words());
}

}  // namespace tactus
