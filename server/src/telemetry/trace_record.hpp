#pragma once

#include <optional>

#include "telemetry/counters.hpp"
#include "util/fixed_name.hpp"

namespace tactus {

// One stretch of a tick thread's time. It is made as it ends, so a span comes before the tick that it is in.
struct TraceRecord {
  enum class Kind : std::uint8_t { tick, span, receive, idle, late_wake, crash };

  Kind kind = Kind::tick;
  FixedName name;  // of the span, or else of the room
  std::optional<Cause> overrun;
  std::optional<Cause> loss_cause;
  TimePoint start;
  Duration length{};

  // Of a tick, whose rest is sending.
  Duration step{};
  Duration publish{};
  Duration lateness{};
  std::int64_t tick = 0;
  std::int64_t lost_slots = 0;
};

}  // namespace tactus
