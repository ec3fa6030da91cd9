#pragma once

#include "messages/seating.hpp"
#include "render/chat_queue.hpp"
#include "render/event_queue.hpp"
#include "render/instant_replay.hpp"
#include "render/scene_source.hpp"

namespace tactus {

[[nodiscard]] Match match_of(const Seating& seating);

// Turns the scenes and events of one match into frames, at the render times that its jitter buffer picks.
class View {
 public:
  // The seating must outlive the view.
  explicit View(const Seating& seating, const ClientOptions& options = {});

  void note_arrival(const JitterBuffer::Arrival& arrival);
  // The server has let a slot of a pause pass.
  void note_pause() noexcept {
    if (jitter_buffer_) jitter_buffer_->note_pause();
  }
  void note_congestion(bool congested, TimePoint time) noexcept {
    if (jitter_buffer_) jitter_buffer_->note_congestion(congested, time);
  }
  // Whether a state has come, so that frames show something.
  [[nodiscard]] bool has_begun() const noexcept { return jitter_buffer_.has_value(); }
  [[nodiscard]] EventQueue& events() noexcept { return events_; }
  [[nodiscard]] ChatQueue& chat() noexcept { return chat_; }

  // With `last`, every waiting event is due.
  const Frame& frame(SceneSource& source, const FrameMoment& moment, bool last);
  // Has the source change that frame by what the player's own inputs will do.
  void predict(SceneSource& source, const FrameMoment& moment);
  // For a room that has closed: its final scene, and every waiting event.
  const Frame& final_frame(SceneSource& source);
  // For a caller that keeps time itself.
  const Frame& frame_at(SceneSource& source, double tick);
  // As that of Client.
  const Frame& replay_frame(double tick);
  // The latest, which is empty before the first.
  [[nodiscard]] const Frame& latest_frame() const noexcept { return frame_; }

  // The share of its tick rate that the server keeps up.
  [[nodiscard]] double server_speed() const noexcept { return jitter_buffer_ ? jitter_buffer_->speed() : 1; }

 private:
  [[nodiscard]] bool is_far_behind(const SceneSource& source) noexcept;
  void show(SceneSource& source, double tick, double overshoot);
  void find_own_entity() noexcept;
  void follow_tempo(const SceneSource& source) noexcept;
  const Frame& with_events_until(double tick);

  const Seating* seating_;
  double overshoot_ticks_;
  Duration starvation_cost_;
  std::optional<JitterBuffer> jitter_buffer_;
  EventQueue events_;
  ChatQueue chat_;
  SceneInterpolator interpolator_;
  double game_speed_ = 1;
  bool has_shown_ = false;
  bool catching_up_ = false;
  Frame frame_{interpolator_.scene()};
  std::unique_ptr<InstantReplay> replay_;  // null unless the options ask for one
  std::optional<Frame> replay_frame_;
};

}  // namespace tactus
