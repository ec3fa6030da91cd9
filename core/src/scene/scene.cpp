#include <algorithm>
#include <stdexcept>
#include <utility>

#include <tactus/scene.hpp>

#include "schema/cells.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

// Apart, so that the check around it stays small.
[[noreturn]] [[gnu::noinline]] void refuse_entity(std::size_t kind, std::size_t kind_count) {
  if (kind >= kind_count) throw std::out_of_range{"the schema has no kind " + std::to_string(kind)};
  throw std::length_error{"a scene holds at most 262,144 entities"};
}

}  // namespace

Scene::Scene(const Schema& schema) : schema_{&schema}, kind_count_{schema.kinds.size()} {
  for (const auto& kind : schema.kinds) layouts_.push_back(std::make_unique<RecordLayout>(kind.fields, kind.name));
  layouts_.push_back(std::make_unique<RecordLayout>(schema.player));
  layouts_.push_back(std::make_unique<RecordLayout>(schema.room));
  begin_record(room_, *layouts_.back());
  clear();
}

void Scene::refuse_kind(std::string_view name) { throw std::invalid_argument{"the schema has no kind " + quote(name)}; }

// Each part is written in its place. Copying a whole that was just put together would stall the processor.
RecordWriter Scene::add(std::size_t kind, EntityId id, const EntityTraits& traits) {
  const auto count = entities_.size();
  if (kind >= kind_count_ || count == max_entities) refuse_entity(kind, kind_count_);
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
  return begin_record(entity, *layouts_[kind]);
}

void Scene::show(EntityId id, PlayerId viewer) {
  if (sightings_.size() == max_sightings) throw std::length_error{"a scene takes at most 4,194,304 calls of show"};
  sightings_.push_back({id, viewer});
}

void Scene::set_view(PlayerId viewer, Place centre, double radius) {
  const auto later = std::ranges::lower_bound(views_, viewer, {}, &View::viewer);
  *(later != views_.end() && later->viewer == viewer ? later : views_.emplace(later)) = {viewer, centre, radius};
}

RecordWriter Scene::edit_room() { return edit(room_); }

RecordWriter Scene::edit_player(PlayerId id) {
  if (const auto* found = player(id)) return edit(*found);
  Record nobodys;
  return begin_record(nobodys, *layouts_[kind_count_]);
}

const Entity* Scene::entity(EntityId id) const noexcept {
  const auto index_of = [](const Entity& one) { return one.id.index; };
  const auto found = is_seen_ ? std::ranges::lower_bound(entities_, id.index, {}, index_of)
                              : std::ranges::find(entities_, id, &Entity::id);
  return found == entities_.end() || found->id != id ? nullptr : &*found;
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
  withheld_.clear();
  sightings_.clear();
  placed_.clear();
  views_.clear();
  characters_.clear();
  rotations_.assign(1, Rotation{});
  texts_.assign(1, TextSpan{0, 0});
  std::fill_n(cells_.begin(), room_.layout_->cell_count, 0);
  drop_entities_from(entities_.size());
}

void Scene::drop_entities_from(std::size_t place) {
  entities_.resize(place);
  const Record& last = entities_.empty() ? room_ : entities_.back();
  const auto kept = last.first_cell_ + last.layout_->cell_count;
  std::fill_n(cells_.data() + kept, std::exchange(used_cells_, kept) - kept, 0);
}

RecordWriter Scene::add_player(PlayerId id, std::string_view name, bool away) {
  return begin_record(players_.emplace_back(Player{{}, id, name, away}), *layouts_[kind_count_]);
}

inline RecordWriter Scene::begin_record(Record& record, const RecordLayout& layout) {
  const auto first_cell = std::exchange(used_cells_, used_cells_ + layout.cell_count);
  if (used_cells_ > cells_.size()) cells_.resize(2 * used_cells_);
  record.scene_ = this;
  record.layout_ = &layout;
  record.first_cell_ = first_cell;
  return {*this, layout, first_cell};
}

}  // namespace tactus
