#pragma once

#include <string_view>

#include "telemetry/trace_record.hpp"
#include "telemetry/visit_note.hpp"

namespace tactus {

// Where a tick thread says what it is doing. No call blocks, and what does not fit is dropped.
class Telemetry {
 public:
  virtual ~Telemetry() = default;

  // Names the room whose game is about to run, or none, for a watchdog to report if it never returns.
  virtual void entering(std::string_view room, std::int64_t tick, TimePoint now) = 0;
  virtual void note(const VisitNote& note) = 0;
  virtual void trace(const TraceRecord& record) = 0;
};

}  // namespace tactus
