#pragma once

#include <tactus/scene.hpp>

#include "schema/cells.hpp"

namespace tactus {

// The part of filling a scene that belongs to Tactus and not to the game.
class SceneBuilder {
 public:
  // Keeps the scene's memory, so refilling it allocates nothing.
  static void clear(Scene& scene) { scene.clear(); }

  // From now on its entities are always in order of index, and a reference to one that it lacks reads as none.
  static void mark_as_seen(Scene& scene) noexcept { scene.is_seen_ = true; }

  // The texts and rotations of the entities must all be set again.
  static void clear_all_but_entities(Scene& scene) { scene.clear_all_but_entities(); }
  static void drop_entities_from(Scene& scene, std::size_t place) { scene.drop_entities_from(place); }

  // Players must be added in order of id. The name is not copied.
  static RecordWriter add_player(Scene& scene, PlayerId id, std::string_view name, bool away) {
    return scene.add_player(id, name, away);
  }

  [[nodiscard]] static Entity& entity_at(Scene& scene, std::size_t place) noexcept { return scene.entities_[place]; }
  // The record must be one of the scene's.
  static RecordWriter edit(Scene& scene, const Record& record) { return scene.edit(record); }

  // Adds an entity of one scene to another of the same schema, with its traits and those who are shown it.
  static void copy_entity(const Scene& from, std::size_t place, Scene& to, EntityId id);
  // For a scene whose entities are in order of index. The copy replaces one with its index. After either, only `clear`
  // can drop entities.
  static const Entity& insert_in_order(Scene& scene, const Entity& of_another);
  static void erase(Scene& scene, const Entity& entity) {
    scene.entities_.erase(scene.entities_.begin() + (&entity - scene.entities_.data()));
  }
  // Erases those with an ancestor that is not there, and returns whether there were any.
  static bool drop_orphans(Scene& scene, std::vector<EntityId>& scratch);

  [[nodiscard]] static const Scene& scene_of(const Record& record) noexcept { return *record.scene_; }
  [[nodiscard]] static const RecordLayout& layout(const Record& record) noexcept { return *record.layout_; }
  // The kind must be one of the schema's.
  [[nodiscard]] static const RecordLayout& layout(const Scene& scene, std::size_t kind) noexcept {
    return *scene.layouts_[kind];
  }

  // These go by cell, and check nothing.

  [[nodiscard]] static const double* cells(const Record& record) noexcept { return record.cells(); }
  [[nodiscard]] static double* cells(const RecordWriter& writer) noexcept { return writer.cells(); }
  [[nodiscard]] static Rotation rotation_in(const Record& record, std::size_t cell) noexcept {
    return record.scene_->rotations_[static_cast<std::size_t>(record.cells()[cell])];
  }
  [[nodiscard]] static std::string_view text_in(const Record& record, std::size_t cell) noexcept {
    const auto& [offset, size] = record.scene_->texts_[static_cast<std::size_t>(record.cells()[cell])];
    return {record.scene_->characters_.data() + offset, size};
  }
  static void set_rotation(const RecordWriter& writer, std::size_t cell, const Rotation& value) {
    writer.cells()[cell] = static_cast<double>(writer.scene_->rotations_.size());
    writer.scene_->rotations_.push_back(value);
  }
  static void set_text(const RecordWriter& writer, std::size_t cell, std::string_view value) {
    auto& scene = *writer.scene_;
    writer.cells()[cell] = static_cast<double>(scene.texts_.size());
    scene.texts_.push_back({scene.characters_.size(), value.size()});
    scene.characters_.append(value);
  }
  // Between records with the same fields.
  static void copy_cell(const Record& from, std::size_t cell, const RecordWriter& to);
  static void copy_cells(const Record& from, const RecordWriter& to);

  // As it was set, and as a game reads it.
  [[nodiscard]] static std::optional<EntityId> reference_in(const Record& record, std::size_t cell) noexcept {
    const auto* value = record.cells() + cell;
    if (value[0] == 0) return std::nullopt;
    return EntityId{static_cast<std::uint32_t>(value[0]) - 1, static_cast<std::uint32_t>(value[1])};
  }
  [[nodiscard]] static std::optional<EntityId> seen_reference_in(const Record& record, std::size_t cell) noexcept {
    const auto id = reference_in(record, cell);
    return id && record.scene_->is_seen_ && record.scene_->entity(*id) == nullptr ? std::nullopt : id;
  }
  [[nodiscard]] static std::optional<EntityId> parent_id(const Entity& entity) noexcept {
    const auto& fields = layout(entity);
    return fields.parent ? reference_in(entity, fields.slots[*fields.parent].cell) : std::nullopt;
  }

  // Whether the entity at this place is hidden even from its owner.
  [[nodiscard]] static bool is_withheld(const Scene& scene, std::size_t place) noexcept {
    return !scene.withheld_.empty() && std::ranges::binary_search(scene.withheld_, place);
  }

  // In order of viewer.
  [[nodiscard]] static const auto& views(const Scene& scene) noexcept { return scene.views_; }
  [[nodiscard]] static const auto& placed(const Scene& scene) noexcept { return scene.placed_; }
  [[nodiscard]] static const auto& hidden(const Scene& scene) noexcept { return scene.hidden_; }
  [[nodiscard]] static const auto& sightings(const Scene& scene) noexcept { return scene.sightings_; }
};

}  // namespace tactus
