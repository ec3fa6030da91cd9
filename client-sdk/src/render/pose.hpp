#pragma once

#include <array>
#include <span>

#include <tactus/scene.hpp>

#include "scene/scene_builder.hpp"

namespace tactus {

// Those fields of an entity that are interpolated, as plain numbers, or the difference between two such.
using Pose = std::array<double, max_fields>;

// While this stays the same, an entity's poses follow on from each other. With another parent, they are of other
// places.
struct Continuity {
  [[nodiscard]] static Continuity of(const Entity& entity) noexcept {
    return {entity.teleports, SceneBuilder::parent_id(entity)};
  }
  bool operator==(const Continuity&) const = default;

  std::uint8_t teleports = 0;
  std::optional<EntityId> parent;
};

// The arithmetic of one kind's poses. Angles and rotations go the short way round.
class PoseSpace {
 public:
  explicit PoseSpace(std::span<const Cell> cells) noexcept : cells_{cells} {}
  [[nodiscard]] static PoseSpace of(const Record& record) noexcept {
    return PoseSpace{SceneBuilder::layout(record).cells};
  }

  // How many of a pose's numbers this kind uses. The rest are 0.
  [[nodiscard]] std::size_t size() const noexcept;

  // A number that is not finite reads as 0.
  [[nodiscard]] Pose read(const Record& record) const;
  // Both keep numbers within their ranges. The second copies all the other fields, from a record of another scene.
  void write(const Pose& pose, RecordWriter out) const;
  void copy_stepped(const Record& from, RecordWriter out) const;

  [[nodiscard]] Pose difference(const Pose& from, const Pose& to) const noexcept;
  [[nodiscard]] static Pose moved(Pose pose, const Pose& by, double times = 1) noexcept;
  // Whether a difference is too small for the schema to tell.
  [[nodiscard]] bool is_negligible(const Pose& difference) const noexcept;
  // Of two differences, without their angles and rotations.
  [[nodiscard]] double dot(const Pose& one, const Pose& other) const noexcept;

 private:
  // Calls `visit(cell, index, first_number)` for each cell that a pose holds.
  template <class Visit>
  void each_cell(Visit visit) const;

  std::span<const Cell> cells_;
};

}  // namespace tactus
