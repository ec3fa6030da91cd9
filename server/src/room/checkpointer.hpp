#pragma once

#include "input/frame_codec.hpp"
#include "outbox/checkpoint_piece.hpp"
#include "settings/settings.hpp"

namespace tactus {

// The tick thread's end of a room's checkpoint. It hands over the frames a few times a second, and the whole room now
// and then. It never waits: while the last piece has not been taken, frames gather.
class Checkpointer {
 public:
  // The settings and the piece must outlive it. The setup must have its origin.
  Checkpointer(const Settings& settings, CheckpointPiece& piece, const Seating& setup);

  // Before each step.
  void add(const InputFrame& frame);
  // For a change that somebody is waiting to see logged.
  void hurry() noexcept { next_piece_ = TimePoint::min(); }

  // After each step, and each slot of a pause: the piece whose room is to be filled in, or null if none is due.
  [[nodiscard]] CheckpointPiece* begin(TimePoint now) noexcept;
  void hand_over();

  [[nodiscard]] std::int64_t durable_tick() const noexcept {
    return piece_->durable_tick.load(std::memory_order_relaxed);
  }

 private:
  CheckpointPiece* piece_;
  Duration image_interval_;
  FrameEncoder encoder_;
  // Those that are not known to be durable. A note of a crash takes them all.
  Buffer frames_;
  std::int64_t frames_follow_;
  std::size_t handed_bytes_ = 0;
  std::int64_t handed_tick_;
  TimePoint next_piece_ = TimePoint::min();
  TimePoint next_image_ = TimePoint::min();
};

}  // namespace tactus
