#pragma once

#include "util/fixed_name.hpp"

namespace tactus {

// Whose game this thread is running, for a signal handler to name if that is the end of the process.
struct RunningRoom {
  FixedName name;  // empty outside a game
  std::int64_t tick = 0;
};

inline thread_local RunningRoom running_room;  // NOLINT(*-avoid-non-const-global-variables)

}  // namespace tactus
