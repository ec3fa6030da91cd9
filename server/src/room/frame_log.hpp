#pragma once

#include "input/frame_codec.hpp"
#include "recording/checkpoint.hpp"

namespace tactus {

// The frames of a room that its heir has yet to be sent.
class FrameLog {
 public:
  // The format must outlive it.
  FrameLog(const InputFormat& format, std::int64_t tick) : encoder_{format}, follows_{tick} {}

  void add(const InputFrame& frame) {
    const auto bytes = encoder_.encode(frame);
    frames_.insert(frames_.end(), bytes.begin(), bytes.end());
  }

  // The simulation is the one that has run them.
  [[nodiscard]] FrameStretch take(Simulation& simulation) {
    encoder_.restart();
    return {std::exchange(follows_, simulation.tick()), std::exchange(frames_, {}), simulation.digest().whole};
  }

 private:
  FrameEncoder encoder_;
  std::int64_t follows_;
  Buffer frames_;
};

}  // namespace tactus
