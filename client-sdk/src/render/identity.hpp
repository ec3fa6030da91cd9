#pragma once

#include <algorithm>
#include <tuple>

#include <tactus/scene.hpp>

namespace tactus {

// An index, a generation and a kind: what makes an entity of one scene the same as one of another.
using Identity = std::tuple<std::uint32_t, std::uint32_t, std::size_t>;

[[nodiscard]] inline Identity identity_of(const Entity& entity) noexcept {
  return {entity.id.index, entity.id.generation, entity.kind};
}

// In a scene whose entities are in order of index. Null if there is none.
[[nodiscard]] inline const Entity* find_entity(const Scene& scene, const Identity& identity) noexcept {
  const auto entities = scene.entities();
  const auto found = std::ranges::lower_bound(entities, identity, {}, identity_of);
  return found != entities.end() && identity_of(*found) == identity ? &*found : nullptr;
}

}  // namespace tactus
