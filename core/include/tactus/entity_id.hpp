#pragma once

#include <compare>
#include <cstdint>
#include <tuple>

namespace tactus {

// Chosen by the game. An index is unique within a scene; raise the generation when you give it to something new.
struct EntityId {
  static auto members(auto& self) { return std::tie(self.index, self.generation); }

  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  bool operator==(const EntityId&) const = default;
  auto operator<=>(const EntityId&) const = default;
};

}  // namespace tactus
