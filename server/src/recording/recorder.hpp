#pragma once

#include <memory>

#include "messages/control.hpp"
#include "recording/recording.hpp"

namespace tactus {

// The tick thread's end of a recording. It hands over a block of frames each second, and a saved state every ten.
class Recorder {
 public:
  explicit Recorder(const Seating& setup);

  // After every step. True if a block ended, so the next frame must decode without those before it.
  [[nodiscard]] bool add(std::int64_t tick, Bytes frame, const Digest& digest, Bytes state);
  // The state is that of the last `add`, or empty.
  void close(const Goodbye& ending, Bytes state);

  [[nodiscard]] const std::shared_ptr<Recording>& recording() const noexcept { return recording_; }

 private:
  void hand_over(BlockType type, std::int64_t tick, Buffer bytes);

  std::shared_ptr<Recording> recording_ = std::make_shared<Recording>();
  std::int64_t ticks_per_block_;
  std::int64_t tick_;
  std::int64_t block_tick_;
  std::int64_t state_tick_;
  Buffer frames_;
};

}  // namespace tactus
