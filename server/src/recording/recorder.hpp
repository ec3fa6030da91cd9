#pragma once

#include <memory>

#include "input/frame_codec.hpp"
#include "messages/goodbye.hpp"
#include "messages/seating.hpp"
#include "recording/recording.hpp"
#include "settings/settings.hpp"
#include "sim/simulation.hpp"

namespace tactus {

// The tick thread's end of a recording. It hands over a block of frames each second, and a saved state every ten.
class Recorder {
 public:
  // The settings must outlive it. The state is given for a room that opens from an image.
  Recorder(const Settings& settings, Seating setup, std::optional<Buffer> first_state);

  // Both for every step: the first before it, and the second after it.
  void begin_step(const InputFrame& frame) { sealed_frame_ = encoder_.encode(frame); }
  void end_step(Simulation& simulation);
  void close(const Goodbye& ending, Simulation& simulation);

  [[nodiscard]] const std::shared_ptr<Recording>& recording() const noexcept { return recording_; }

 private:
  [[nodiscard]] std::optional<Buffer> take_state_buffer();
  void record_state(Simulation& simulation);
  void record_last_state(Simulation& simulation);
  void hand_over(BlockType type, std::int64_t tick, Buffer bytes);

  std::shared_ptr<Recording> recording_ = std::make_shared<Recording>();
  FrameEncoder encoder_;
  Bytes sealed_frame_;  // empty between steps
  std::int64_t ticks_per_block_;
  std::int64_t tick_;
  std::int64_t block_tick_;
  std::int64_t state_tick_;
  Buffer frames_;
  std::vector<Buffer> unused_states_{Recording::state_buffers};  // they join the spares once they have been written
};

}  // namespace tactus
