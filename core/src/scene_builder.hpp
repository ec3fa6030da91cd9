#pragma once

#include <tactus/scene.hpp>

namespace tactus {

// The part of filling a scene that belongs to Tactus and not to the game.
class SceneBuilder {
 public:
  // Keeps the scene's memory, so refilling it allocates nothing.
  static void clear(Scene& scene) { scene.clear(); }

  // The texts and rotations of the entities must all be set again.
  static void clear_all_but_entities(Scene& scene) { scene.clear_all_but_entities(); }
  static void drop_entities_from(Scene& scene, std::size_t place) { scene.drop_entities_from(place); }

  // Players must be added in order of id. The name is not copied.
  static RecordWriter add_player(Scene& scene, PlayerId id, std::string_view name, bool away) {
    return scene.add_player(id, name, away);
  }

  [[nodiscard]] static Entity& entity_at(Scene& scene, std::size_t place) noexcept { return scene.entities_[place]; }
  // The entity must be one of the scene's.
  static RecordWriter edit(Scene& scene, const Entity& entity) { return scene.edit(entity); }

  // Adds an entity of one scene to another of the same schema, with its traits and those who are shown it.
  static void copy_entity(const Scene& from, std::size_t place, Scene& to, EntityId id);
  // For a scene whose entities are in order of index. The copy replaces one with its index. After either, only `clear`
  // can drop entities.
  static const Entity& insert_in_order(Scene& scene, const Entity& of_another);
  static void erase(Scene& scene, const Entity& entity) {
    scene.entities_.erase(scene.entities_.begin() + (&entity - scene.entities_.data()));
  }

  [[nodiscard]] static std::span<const Field> fields(const Record& record) noexcept { return record.fields_; }
  // A record's numbers by field, unchecked.
  [[nodiscard]] static const double* cells(const Record& record) noexcept {
    return record.scene_->cells_.data() + record.first_cell_;
  }
  [[nodiscard]] static double* cells(const RecordWriter& writer) noexcept {
    return writer.scene_->cells_.data() + writer.first_cell_;
  }

  // In order of viewer.
  [[nodiscard]] static const auto& views(const Scene& scene) noexcept { return scene.views_; }
  [[nodiscard]] static const auto& placed(const Scene& scene) noexcept { return scene.placed_; }
  [[nodiscard]] static const auto& hidden(const Scene& scene) noexcept { return scene.hidden_; }
  [[nodiscard]] static const auto& sightings(const Scene& scene) noexcept { return scene.sightings_; }
};

}  // namespace tactus
