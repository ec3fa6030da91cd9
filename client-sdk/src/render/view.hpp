#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include <tactus/client.hpp>

#include "messages/control.hpp"
#include "sim/scene_history.hpp"
#include "snapshot/replica.hpp"
#include "timing/jitter_buffer.hpp"

namespace tactus {

[[nodiscard]] Match match_of(const Seating& seating);

struct ViewOptions {
  Duration max_extrapolation{};
  bool shows_hidden = false;
};

// Turns the scenes and events of one match into frames, whether they came as snapshots or from a simulation here.
class View {
 public:
  // The seating must outlive the view.
  explicit View(const Seating& seating, const ViewOptions& options = {});

  // Fails the reader for a datagram that it cannot use.
  void read_snapshot(BitReader& in, const JitterBuffer::Snapshot& timing);
  // From a simulation: its newest scene, and apart from that, when the means to make a tick arrived.
  void add_scene(const Simulation& simulation);
  void note_arrival(const JitterBuffer::Snapshot& timing);

  // Each is false if too many are already waiting for a frame. The second takes those of a step that are for this
  // player.
  [[nodiscard]] bool add_event(std::int64_t tick, std::string_view data);
  [[nodiscard]] bool add_events(std::int64_t tick, const StepOutput& output);

  // Whether a snapshot has come, so that frames show something.
  [[nodiscard]] bool has_begun() const noexcept { return clock_.has_value(); }
  // With `last`, every waiting event is due.
  const Frame& frame(TimePoint now, TimePoint present, bool last);
  // For a caller that keeps time itself.
  const Frame& frame_at(double tick);

  // For prediction: the latest frame's scene, to be changed, and the snapshots.
  [[nodiscard]] SceneInterpolator& shown() noexcept { return interpolator_; }
  [[nodiscard]] const Replica& replica() const noexcept { return replica_; }

 private:
  struct StoredEvent {
    std::int64_t tick;
    std::string data;
  };

  [[nodiscard]] bool is_far_behind() noexcept;
  void interpolate(double tick);
  void take_events(double tick);

  const Seating* seating_;
  std::optional<PlayerId> viewer_;
  double overshoot_ticks_;
  SnapshotFormat format_;
  Replica replica_{format_};
  std::optional<JitterBuffer> clock_;
  // A simulation gives whole scenes, so they need none of the replica's bookkeeping. The newest may be behind what has
  // arrived.
  SceneHistory simulated_{format_};
  Scene published_;

  std::deque<StoredEvent> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::vector<Event> events_;  // of the current frame; their data is still at the front of the queue

  SceneInterpolator interpolator_;
  bool has_interpolated_ = false;
  bool catching_up_ = false;
  Frame frame_{interpolator_.scene()};
};

}  // namespace tactus
