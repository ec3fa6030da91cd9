#pragma once

#include <array>
#include <span>

#include <tactus/scene.hpp>

#include "scene_builder.hpp"

namespace tactus {

// An entity's scalars, angles and rotations as plain numbers, or the difference between two such.
using Pose = std::array<double, max_fields>;

// The arithmetic of one kind's poses. Angles and rotations go the short way round.
class PoseSpace {
 public:
  explicit PoseSpace(std::span<const Field> fields) noexcept : fields_{fields} {}
  [[nodiscard]] static PoseSpace of(const Record& record) noexcept { return PoseSpace{SceneBuilder::fields(record)}; }

  // How many of a pose's numbers this kind uses. The rest are 0.
  [[nodiscard]] std::size_t size() const noexcept;

  // A number that is not finite reads as 0.
  [[nodiscard]] Pose read(const Record& record) const;
  // Both keep numbers within their ranges. The second copies the integers and texts, from a record of another scene.
  void write(const Pose& pose, RecordWriter out) const;
  void copy_exact_fields(const Record& from, RecordWriter out) const;

  [[nodiscard]] Pose difference(const Pose& from, const Pose& to) const noexcept;
  [[nodiscard]] static Pose moved(Pose pose, const Pose& by, double times = 1) noexcept;
  // Whether a difference is too small for the schema to tell.
  [[nodiscard]] bool is_negligible(const Pose& difference) const noexcept;

 private:
  // Calls `visit(field, index, first_number)` for each field that a pose holds.
  template <class Visit>
  void each_field(Visit visit) const;

  std::span<const Field> fields_;
};

}  // namespace tactus
