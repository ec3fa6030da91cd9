#pragma once

#include <optional>

#include "history/scene_history.hpp"
#include "messages/seating.hpp"
#include "sim/simulation.hpp"

namespace tactus {

// The scenes of a simulation that runs here, for as long as a frame may need them. They come whole, so they need none
// of the bookkeeping of snapshots.
class SimulatedScenes {
 public:
  // The seating must outlive it. Frames may be this many ticks further behind the newest scene than snapshots allow.
  explicit SimulatedScenes(const Seating& seating, std::int64_t extra_ticks = 0)
      : format_{seating.schema, seating.tick_rate, seating.send_rate},
        kept_ticks_{format_.history_ticks() + extra_ticks},
        published_{seating.schema} {}

  // Its tick must be after the newest.
  void add(const Simulation& simulation) {
    const auto tick = simulation.tick();
    history_.add(tick, simulation.published(published_), std::max(std::min(shown_tick_, tick - 1), tick - kept_ticks_));
  }

  void drop_from(std::int64_t tick) { history_.drop_from(tick); }

  [[nodiscard]] std::int64_t newest_tick() const noexcept { return history_.empty() ? 0 : history_.newest_tick(); }
  // Null unless it has the scene of this very tick.
  [[nodiscard]] const PackedScene* at(std::int64_t tick) const noexcept { return history_.at(tick); }

  // Without a viewer, hidden entities are shown too.
  void interpolate(double tick, double overshoot, std::optional<PlayerId> viewer, SceneInterpolator& interpolator) {
    shown_tick_ = static_cast<std::int64_t>(tick);
    history_.interpolate(tick, overshoot, viewer, interpolator);
  }

 private:
  SnapshotFormat format_;
  std::int64_t kept_ticks_;
  SceneHistory history_{format_};
  Scene published_;
  std::int64_t shown_tick_ = 0;
};

}  // namespace tactus
