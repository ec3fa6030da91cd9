#include "scene/ancestry.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "scene/scene_builder.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

constexpr auto id_key = [](const auto& one) { return std::pair{one.id.index, one.id.generation}; };
constexpr auto sighting_key = [](const auto& one) { return std::pair{id_key(one), one.viewer}; };

template <class List>
auto* find_placed(List& placed, std::uint32_t entity) noexcept {
  const auto found = std::ranges::lower_bound(placed, entity, {}, [](const auto& one) { return one.entity; });
  return found != placed.end() && found->entity == entity ? &*found : nullptr;
}

[[noreturn]] void refuse_chain(const Entity& child, const Kind& kind) {
  throw std::invalid_argument{"the field " + quote(kind.fields[*SceneBuilder::layout(child).parent].name) + " of the " +
                              quote(kind.name) + " with index " + std::to_string(child.id.index) +
                              " leads to a cycle of parents, or to more than 8"};
}

}  // namespace

void Ancestry::pass_down(Scene& scene) {
  const auto entities = scene.entities();
  children_.clear();
  for (std::uint32_t place = 0; place < entities.size(); ++place) {
    if (SceneBuilder::parent_id(entities[place])) children_.push_back(place);
  }
  if (children_.empty()) return;

  by_index_.resize(entities.size());
  std::iota(by_index_.begin(), by_index_.end(), 0);
  std::ranges::sort(by_index_, {}, [&](std::uint32_t place) { return entities[place].id.index; });
  std::ranges::sort(scene.sightings_, {}, sighting_key);
  for (const auto child : children_) {
    const bool is_whole = trace(scene, child);
    inherit_place(scene);
    inherit_audience(scene, is_whole);
  }
  apply(scene);
}

bool Ancestry::trace(const Scene& scene, std::uint32_t child) {
  const auto entities = scene.entities();
  const auto index_at = [&](std::uint32_t place) { return entities[place].id.index; };
  chain_.assign(1, child);
  while (const auto parent = SceneBuilder::parent_id(entities[chain_.back()])) {
    const auto found = std::ranges::lower_bound(by_index_, parent->index, {}, index_at);
    if (found == by_index_.end() || entities[*found].id != *parent) return false;
    if (chain_.size() > max_ancestors) refuse_chain(entities[child], scene.schema().kinds[entities[child].kind]);
    chain_.push_back(*found);
  }
  return true;
}

void Ancestry::inherit_place(const Scene& scene) {
  const auto* own = find_placed(scene.placed_, chain_.front());
  const auto* topmost = find_placed(scene.placed_, chain_.back());
  if (own == nullptr && topmost == nullptr) return;
  auto& placed = placed_.emplace_back(topmost != nullptr ? *topmost : Scene::Placed{});
  placed.entity = chain_.front();
  placed.priority = own != nullptr ? own->priority : 1;
}

void Ancestry::inherit_audience(Scene& scene, bool is_whole) {
  const auto entities = scene.entities();
  const auto& child = entities[chain_.front()];
  const auto is_hidden = [&](std::uint32_t place) { return std::ranges::binary_search(scene.hidden_, place); };
  const auto hiding = std::find_if(chain_.begin() + 1, chain_.end(), is_hidden);
  if (hiding == chain_.end() && is_whole) return;

  const auto sees_all = [&](PlayerId viewer) {
    const auto is_seen = [&](std::uint32_t place) {
      return !is_hidden(place) || entities[place].owner == viewer ||
             std::ranges::binary_search(sightings_of(scene, entities[place]), viewer, {}, &Sighting::viewer);
    };
    return is_whole && std::ranges::all_of(chain_, is_seen);
  };
  hidden_.push_back(chain_.front());
  if (child.owner && !sees_all(*child.owner)) scene.withheld_.push_back(chain_.front());
  if (!is_whole) return;

  const auto offer_to = [&](PlayerId viewer) {
    if (sees_all(viewer)) sightings_.push_back({child.id, viewer});
  };
  if (const auto owner = entities[*hiding].owner) offer_to(*owner);
  for (const auto& sighting : sightings_of(scene, entities[*hiding])) offer_to(sighting.viewer);
}

std::span<const Ancestry::Sighting> Ancestry::sightings_of(const Scene& scene, const Entity& entity) noexcept {
  return {std::ranges::lower_bound(scene.sightings_, id_key(entity), {}, id_key),
          std::ranges::upper_bound(scene.sightings_, id_key(entity), {}, id_key)};
}

// Only now, so that each child was judged by what the game published.
void Ancestry::apply(Scene& scene) {
  const auto entities = scene.entities();
  const auto key_at = [&](std::size_t place) { return id_key(entities[place]); };
  std::ranges::sort(hidden_, {}, key_at);
  std::erase_if(scene.sightings_,
                [&](const Sighting& one) { return std::ranges::binary_search(hidden_, id_key(one), {}, key_at); });
  for (const auto& [id, viewer] : sightings_) scene.show(id, viewer);

  auto& hidden = scene.hidden_;
  hidden.insert(hidden.end(), hidden_.begin(), hidden_.end());
  std::ranges::sort(hidden);
  hidden.erase(std::unique(hidden.begin(), hidden.end()), hidden.end());

  std::erase_if(scene.placed_, [&](const Scene::Placed& one) { return find_placed(placed_, one.entity) != nullptr; });
  scene.placed_.insert(scene.placed_.end(), placed_.begin(), placed_.end());
  std::ranges::sort(scene.placed_, {}, &Scene::Placed::entity);

  hidden_.clear();
  sightings_.clear();
  placed_.clear();
}

}  // namespace tactus
