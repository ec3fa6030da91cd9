#include "snapshot/owner_source.hpp"

#include "scene/scene_builder.hpp"

namespace tactus {

std::size_t OwnerSource::record(std::int64_t tick, const Scene& scene) {
  SceneBuilder::clear(owned_);
  if (!format_->table(Space::player).words.empty()) {
    for (const auto& player : scene.players())
      SceneBuilder::copy_cells(player, SceneBuilder::add_player(owned_, player.id, {}, false));
  }
  for (std::size_t place = 0; place < scene.entities().size(); ++place) {
    const auto& entity = scene.entities()[place];
    const bool has_secrets = entity.owner && !format_->table(Space::entity, entity.kind).words.empty();
    if (has_secrets && !SceneBuilder::is_withheld(scene, place))
      SceneBuilder::copy_cells(entity, owned_.add(entity.kind, entity.id, {entity.owner, entity.teleports}));
  }
  return source_.record(tick, owned_);
}

}  // namespace tactus
