#pragma once

#include <atomic>

#include "recording/checkpoint.hpp"

namespace tactus {

// What a room has to add to its checkpoint, on its way from the tick thread, which uses it again once it is taken.
struct CheckpointPiece {
  RoomImage room;
  bool is_whole = false;  // it has the room's state, and replaces all before it. Otherwise it has these:
  std::int64_t frames_follow = 0;
  Buffer frames;

  std::atomic<bool> is_ready = false;
  // The latest tick that the data folder holds.
  std::atomic<std::int64_t> durable_tick = -1;
};

// The same once it is taken, as the bytes to be stored.
struct CheckpointWrite {
  // With one that follows it.
  void add(CheckpointWrite later) {
    if (later.replaces) {
      replaces = true;
      bytes.clear();
    }
    bytes.insert(bytes.end(), later.bytes.begin(), later.bytes.end());
    tick = later.tick;
    source = std::move(later.source);
  }

  std::string match_id;
  std::string room;
  bool replaces = false;
  Buffer bytes;
  std::int64_t tick = 0;
  std::shared_ptr<CheckpointPiece> source;
};

}  // namespace tactus
