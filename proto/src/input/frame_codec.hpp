#pragma once

#include <vector>

#include "input/input_codec.hpp"
#include "input_frame.hpp"

// Input frames as a byte stream, for lockstep clients and recordings. A frame in which nothing changed is one byte.
namespace tactus {

class FrameEncoder {
 public:
  explicit FrameEncoder(const InputFormat& format) : format_{&format} {}

  // The next frame will decode without those before it.
  void restart() noexcept { restart_ = true; }
  // The frame with its length in front. The bytes last until the next call.
  [[nodiscard]] Bytes encode(const InputFrame& frame);

 private:
  void write_input(BitWriter& out, const PlayerInput& input) const noexcept;

  const InputFormat* format_;
  bool restart_ = true;
  std::vector<PlayerInput> previous_;
  std::vector<std::size_t> changed_;
  Buffer buffer_;
};

// Takes one frame's bytes off the front of a stream. Fails the reader if they are not all there.
[[nodiscard]] Bytes take_frame(BitReader& stream) noexcept;

class FrameDecoder {
 public:
  FrameDecoder(const InputFormat& format, std::size_t room_size) : format_{&format}, room_size_{room_size} {}

  // Moves the frame, which holds the one before, on to the next. Its text then borrows from the bytes.
  // False if they are malformed. Every player id in a frame that passed is below the room size.
  [[nodiscard]] bool decode(Bytes bytes, InputFrame& frame);

 private:
  void read_inputs(BitReader& in);
  void read_input(BitReader& in, PlayerInput& input) const noexcept;

  const InputFormat* format_;
  std::size_t room_size_;
  std::vector<PlayerInput> inputs_;
  std::vector<std::size_t> text_sizes_;
};

}  // namespace tactus
