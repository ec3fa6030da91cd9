#include "scenes/lingering_entities.hpp"

#include <algorithm>
#include <tuple>

#include "scene/scene_builder.hpp"

namespace tactus {
namespace {

// Spare indices come round again long after their entities have gone.
constexpr std::uint32_t spare_indices = 2 * max_entities;

}  // namespace

LingeringEntities::LingeringEntities(const Schema& schema, Rate tick_rate)
    : lifetimes_(schema.kinds.size()), kept_{std::make_unique<Scene>(schema)}, next_{std::make_unique<Scene>(schema)} {
  for (std::size_t kind = 0; kind < schema.kinds.size(); ++kind) {
    const auto lifetime = schema.min_lifetime.find(schema.kinds[kind].name);
    if (lifetime != schema.min_lifetime.end()) lifetimes_[kind] = tick_rate.slots_in(lifetime->second);
  }
}

void LingeringEntities::follow(std::int64_t tick, Scene& scene, bool is_sent) {
  find_lives(tick, scene);
  SceneBuilder::clear(*next_);
  for (auto& life : lives_) {
    if (tick >= life.until) continue;
    SceneBuilder::copy_entity(life.is_published ? scene : *kept_, life.place, *next_, life.id);
    life.place = next_->entities().size() - 1;
  }
  kept_.swap(next_);
  if (!is_sent) return;

  add_those_gone(scene);
  for (auto& life : lives_) {
    if (life.until == until_sent) life.until = tick + *lifetimes_[life.kind];
  }
}

void LingeringEntities::find_lives(std::int64_t tick, const Scene& scene) {
  const auto key = [](const auto& one) { return std::tuple{one.id.index, one.id.generation, one.kind}; };
  for (auto& life : lives_) life.is_published = false;
  const auto known = std::ssize(lives_);
  for (std::size_t place = 0; const auto& entity : scene.entities()) {
    if (lifetimes_[entity.kind]) {
      const auto found = std::ranges::lower_bound(lives_.begin(), lives_.begin() + known, key(entity), {}, key);
      const bool is_known = found != lives_.begin() + known && key(*found) == key(entity);
      auto& life = is_known ? *found : lives_.emplace_back(Life{entity.id, entity.kind});
      life.place = place;
      life.is_published = true;
    }
    ++place;
  }
  const bool has_new = std::ssize(lives_) > known;
  auto room = max_entities - scene.entities().size();
  std::erase_if(lives_, [&](const Life& life) {
    const bool stays = life.is_published || (tick < life.until && room > 0);
    if (stays && !life.is_published) --room;
    return !stays;
  });
  if (has_new) std::ranges::sort(lives_, {}, key);
}

// One whose index is in use again goes on under a spare one if it has never been sent, and is otherwise over.
void LingeringEntities::add_those_gone(Scene& scene) {
  if (std::ranges::all_of(lives_, &Life::is_published)) return;
  taken_indices_.clear();
  for (const auto& entity : scene.entities()) taken_indices_.push_back(entity.id.index);
  std::ranges::sort(taken_indices_);

  std::optional<std::uint32_t> previous;
  for (auto& life : lives_) {
    if (life.is_published) continue;
    const auto is_taken = [&] {
      return previous == life.index || std::ranges::binary_search(taken_indices_, life.index);
    };
    if (life.until == until_sent && is_taken()) life.index = UINT32_MAX - spare_index_++ % spare_indices;
    if (is_taken()) {
      life.until = INT64_MIN;
      continue;
    }
    if (life.index == life.id.index) previous = life.index;
    SceneBuilder::copy_entity(*kept_, life.place, scene, {life.index, life.id.generation});
  }
}

}  // namespace tactus
