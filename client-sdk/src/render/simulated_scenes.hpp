#pragma once

#include <optional>

#include "messages/seating.hpp"
#include "sim/scene_history.hpp"
#include "sim/simulation.hpp"

namespace tactus {

// The scenes of a simulation that runs here, for as long as a frame may need them. They come whole, so they need none
// of the bookkeeping of snapshots.
class SimulatedScenes {
 public:
  // The seating must outlive it. Without a viewer, hidden entities are shown too.
  SimulatedScenes(const Seating& seating, std::optional<PlayerId> viewer)
      : viewer_{viewer}, format_{seating.schema, seating.tick_rate, seating.send_rate}, published_{seating.schema} {}

  void add(const Simulation& simulation) {
    const auto tick = simulation.tick();
    simulation.publish(published_);
    history_.add(tick, published_, std::max(std::min(shown_tick_, tick - 1), tick - format_.history_ticks()));
  }

  [[nodiscard]] std::int64_t newest_tick() const noexcept { return history_.empty() ? 0 : history_.newest_tick(); }

  void interpolate(double tick, double overshoot, SceneInterpolator& interpolator) {
    shown_tick_ = static_cast<std::int64_t>(tick);
    history_.interpolate(tick, overshoot, viewer_, interpolator);
  }

 private:
  std::optional<PlayerId> viewer_;
  SnapshotFormat format_;
  SceneHistory history_{format_};
  Scene published_;
  std::int64_t shown_tick_ = 0;
};

}  // namespace tactus
