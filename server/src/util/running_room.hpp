#pragma once

#include "util/bytes.hpp"
#include "util/fixed_name.hpp"

namespace tactus {

// Whose game this thread is running, for a signal handler to name if that is the end of the process.
struct RunningRoom {
  FixedName name;  // empty outside a game
  std::int64_t tick = 0;
};

// The frames of that room that may not be on the disk yet, up to the one that it is running. Empty outside a step, and
// on a server that does not recover.
struct RunningFrames {
  std::int64_t follow = 0;  // the tick before the first
  Bytes bytes;
};

// NOLINTBEGIN(*-avoid-non-const-global-variables)
inline thread_local RunningRoom running_room;
inline thread_local RunningFrames running_frames;
// NOLINTEND(*-avoid-non-const-global-variables)

}  // namespace tactus
