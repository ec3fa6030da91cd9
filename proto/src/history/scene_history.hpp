#pragma once

#include <optional>

#include "history/scene_changes.hpp"
#include "history/scene_interpolator.hpp"
#include "util/ring.hpp"

namespace tactus {

// The latest scenes of a simulation, each whole.
class SceneHistory {
 public:
  // The format must outlive it.
  explicit SceneHistory(const SnapshotFormat& format, ShowBy show_by = ShowBy::id)
      : format_{&format}, show_by_{show_by} {}

  // Of the scenes up to the horizon, only the last is kept. The memory of another is used again.
  void add(std::int64_t tick, const Scene& scene, std::int64_t horizon);

  [[nodiscard]] bool empty() const noexcept { return scenes_.empty(); }
  [[nodiscard]] std::int64_t oldest_tick() const noexcept { return scenes_.front().tick(); }
  [[nodiscard]] std::int64_t newest_tick() const noexcept { return scenes_.back().tick(); }

  // Null unless it has the scene of this very tick.
  [[nodiscard]] const PackedScene* at(std::int64_t tick) const noexcept;
  // Forgets the scenes from this tick on, keeping their memory.
  void drop_from(std::int64_t tick);

  // Interpolates what the viewer sees at this tick, or with no viewer all that exists. After the newest scene, entities
  // carry on for at most `overshoot` ticks.
  void interpolate(double tick, double overshoot, std::optional<PlayerId> viewer,
                   SceneInterpolator& interpolator) const;

  // The same from two scenes. The first says what exists, and its neighbour says where that is going, or came from.
  static void interpolate(const PackedScene& current, const PackedScene& neighbour, double tick,
                          std::optional<PlayerId> viewer, SceneInterpolator& interpolator);

  // Shows one entity of the interpolator's scene as it was at another tick, if the viewer could see it then.
  void move_in_time(std::uint32_t index, double tick, double overshoot, PlayerId viewer,
                    SceneInterpolator& interpolator) const;

  // Without a coder, each scene is saved whole.
  void save(Writer& out, SceneChangeCoder* changes) const;
  void load(Reader& in, SceneChangeCoder* changes, std::size_t most_scenes);

 private:
  // The one that says what exists, and its neighbour. It brings the tick within their reach.
  [[nodiscard]] std::array<const PackedScene*, 2> scenes_for(double& tick, double overshoot) const noexcept;
  void recycle(PackedScene& scene);

  const SnapshotFormat* format_;
  ShowBy show_by_;
  Ring<PackedScene> scenes_;
  std::vector<PackedScene> spares_;
};

}  // namespace tactus
