#pragma once

#include <atomic>
#include <string>

#include "recording/recording_format.hpp"
#include "util/spsc_queue.hpp"

namespace tactus {

// One match's recording, between the tick thread that makes it and the thread that writes it. Buffers go round and
// round, so the tick thread neither allocates nor waits.
struct Recording {
  static constexpr std::size_t frame_buffers = 16;
  static constexpr std::size_t state_buffers = 2;

  struct Piece {
    BlockType type = BlockType::setup;
    std::int64_t tick = 0;
    Buffer bytes;
  };

  std::string room;
  std::uint64_t seed = 0;
  std::uint32_t version = 1;

  // It has a place for every buffer there is, and for the first and last pieces.
  SpscQueue<Piece> pieces{2 * frame_buffers};
  SpscQueue<Buffer> spare_frames{frame_buffers};
  SpscQueue<Buffer> spare_states{state_buffers};
  // No piece will follow.
  std::atomic<bool> closed = false;
  std::atomic<bool> overflowed = false;

  // The writer is done with it, and `path` may be read. That is empty if no file was made.
  std::atomic<bool> finished = false;
  std::string path;
};

}  // namespace tactus
