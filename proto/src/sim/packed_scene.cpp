#include "sim/packed_scene.hpp"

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
    clamped += table.pack(entity, add(make_key(Space::entity, entity.id.index), entity.id.generation, table));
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
    clamped += table.pack(player, add(make_key(Space::player, player.id), 0, table));
  }
  clamped += format.table(Space::room).pack(scene.room(), add(make_key(Space::room, 0), 0, format.table(Space::room)));
  return clamped;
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
  in.require(tick_ >= 0 && std::ranges::is_sorted(sightings_), "a past scene is malformed");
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
    const auto& table = format.table(space, kind);
    auto state = add(item.key, item.generation, table);
    items_.back().hidden = item.hidden;
    in.read(state);
    in.require(std::ranges::equal(state.subspan(first_field_word), table.words, std::less{}, {}, &WordFormat::levels),
               "a past scene has a value out of range");
  }
  in.require(!items_.empty() && items_.back().key == room_key, "a past scene has no room");
}

std::span<Word> PackedScene::add(EntityKey key, std::uint32_t generation, const Table& table) {
  const auto first = used_words_;
  used_words_ += table.state_words();
  if (used_words_ > words_.size()) words_.resize(2 * used_words_);
  items_.push_back({key, generation, static_cast<std::uint32_t>(first), &table});
  return std::span{words_}.subspan(first, table.state_words());
}

}  // namespace tactus
