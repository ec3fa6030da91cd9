#pragma once

#include <tactus/frame.hpp>

#include "web/flat_records.hpp"

namespace tactus {

// Writes scenes and frames of one schema to images, as web/src/scene.ts and frame.ts read them.
class FlatScenes {
 public:
  // What comes before an entity's fields: index, generation, kind, owner or -1, teleports, and whether it has changed.
  static constexpr std::size_t entity_heading_cells = 6;

  // The schema must outlive it.
  explicit FlatScenes(const Schema& schema);

  // The room; a count and the players; a count and the entities. With an owner, it has only their entities.
  void add_scene(FlatImage& image, const Scene& scene, std::optional<PlayerId> owner = {},
                 std::span<const Entity* const> changed = {}) const;
  // Its times; its scene; its events, those confirmed and those cancelled; its effects; its chat.
  void add_frame(FlatImage& image, const Frame& frame, TimePoint present);

  [[nodiscard]] const FlatLayout& kind(std::size_t kind) const { return kinds_.at(kind); }
  [[nodiscard]] const FlatLayout& command(std::size_t kind) const { return commands_.at(kind); }

 private:
  void add_events(FlatImage& image, std::span<const Event> events);

  const Schema* schema_;
  FlatLayout room_;
  FlatLayout player_;
  std::vector<FlatLayout> kinds_;
  std::vector<FlatLayout> commands_;
  std::vector<FlatLayout> events_;
  MessageDecoder decoder_;
};

}  // namespace tactus
