#pragma once

#include "messages/seating.hpp"
#include "render/event_queue.hpp"
#include "render/scene_source.hpp"

namespace tactus {

[[nodiscard]] Match match_of(const Seating& seating);

// Turns the scenes and events of one match into frames, at the render times that its jitter buffer picks.
class View {
 public:
  // The seating must outlive the view.
  explicit View(const Seating& seating, Duration max_extrapolation = {});

  void note_arrival(const JitterBuffer::Arrival& arrival);
  // Whether a state has come, so that frames show something.
  [[nodiscard]] bool has_begun() const noexcept { return jitter_buffer_.has_value(); }
  [[nodiscard]] EventQueue& events() noexcept { return events_; }

  // With `last`, every waiting event is due.
  const Frame& frame(SceneSource& source, TimePoint now, TimePoint present, bool last);
  // For a room that has closed: its final scene, and every waiting event.
  const Frame& final_frame(SceneSource& source);
  // For a caller that keeps time itself.
  const Frame& frame_at(SceneSource& source, double tick);
  // The latest, which is empty before the first.
  [[nodiscard]] const Frame& latest_frame() const noexcept { return frame_; }

  // For prediction to change the latest frame's scene.
  [[nodiscard]] SceneInterpolator& shown() noexcept { return interpolator_; }

 private:
  [[nodiscard]] bool is_far_behind(const SceneSource& source) noexcept;
  void show(SceneSource& source, double tick, double overshoot);

  const Seating* seating_;
  double overshoot_ticks_;
  std::optional<JitterBuffer> jitter_buffer_;
  EventQueue events_;
  SceneInterpolator interpolator_;
  bool has_shown_ = false;
  bool catching_up_ = false;
  Frame frame_{interpolator_.scene()};
};

}  // namespace tactus
