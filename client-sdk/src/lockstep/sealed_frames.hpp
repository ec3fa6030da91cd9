#pragma once

#include <deque>
#include <functional>

#include "input/frame_codec.hpp"
#include "messages/seating.hpp"
#include "transport/reassembly.hpp"

namespace tactus {

// The stream of input frames that the server has sealed, from its arrival in any order until each frame has been run.
class SealedFrames {
 public:
  // The seating must have an origin. `on_sealed` sees each frame once, in order.
  SealedFrames(const Seating& seating, std::function<void(const InputFrame&)> on_sealed);

  // False for bytes that lie too far ahead. Throws std::runtime_error for a frame that is malformed.
  [[nodiscard]] bool store(std::int64_t offset, Bytes bytes);
  // The first offset that has not arrived.
  [[nodiscard]] std::int64_t whole_bytes() const noexcept { return stream_.whole(); }
  // So many are waiting that it decodes no more.
  [[nodiscard]] bool is_full() const noexcept;

  // It has the frames after the first of these ticks, up to the second.
  [[nodiscard]] std::int64_t forgotten_tick() const noexcept { return newest_tick() - std::ssize(frames_); }
  [[nodiscard]] std::int64_t newest_tick() const noexcept { return decoded_.tick; }
  [[nodiscard]] const InputFrame& at(std::int64_t tick) const noexcept {
    return frames_[static_cast<std::size_t>(tick - forgotten_tick() - 1)].frame;
  }
  void forget_through(std::int64_t tick) noexcept;

 private:
  struct Sealed {
    [[nodiscard]] std::size_t weight() const noexcept;

    Buffer bytes;
    InputFrame frame;  // borrows from the bytes
  };

  std::function<void(const InputFrame&)> on_sealed_;
  Reassembly stream_;
  InputFormat format_;
  FrameDecoder decoder_;
  InputFrame decoded_;
  std::deque<Sealed> frames_;
  std::size_t weight_ = 0;
};

}  // namespace tactus
