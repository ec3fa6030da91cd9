#pragma once

#include <cstdint>
#include <functional>

#include <tactus/time.hpp>

namespace tactus {

// Times the game's work on a client. It is given how many steps have run so far, for a clock that is simulated.
using WorkClock = std::function<TimePoint(std::uint64_t steps)>;

}  // namespace tactus
