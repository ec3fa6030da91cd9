#pragma once

#include <deque>
#include <string>

#include <tactus/frame.hpp>

#include "history/scene_history.hpp"
#include "messages/seating.hpp"

namespace tactus {

// The scenes and events of a view's last seconds, to show again. They are as they were before prediction, so the
// player's own entities are at the same moment as the rest.
class InstantReplay {
 public:
  struct Moment {
    double tick = 0;
    std::span<const Event> events;  // since the moment before, if that was up to a second earlier
  };

  // The seating must outlive it.
  InstantReplay(const Seating& seating, Duration kept);

  // The ticks of each must not fall.
  void add_scene(double tick, const Scene& scene);
  void add_events(double tick, std::span<const Event> events);

  // Makes the scene that of the nearest tick that is kept. The events last until the next call.
  [[nodiscard]] Moment seek(double tick, double speed);
  [[nodiscard]] const Scene& scene() const noexcept { return interpolator_.scene(); }

 private:
  struct KeptEvent {
    double shown_at = 0;
    std::int64_t tick = 0;
    std::string data;
  };

  SnapshotFormat format_;
  const Seating* seating_;
  double kept_ticks_;
  SceneHistory history_{format_};
  SceneInterpolator interpolator_;
  std::deque<KeptEvent> events_;
  std::size_t event_bytes_ = 0;
  std::optional<double> sought_;
  std::vector<KeptEvent> due_copies_;
  std::vector<Event> due_;
};

}  // namespace tactus
