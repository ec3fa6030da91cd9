#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "telemetry/trace_record.hpp"

namespace tactus {

// Each thread's records, in Chrome's trace event format. `now` and `wall_time` are one moment.
[[nodiscard]] std::string trace_json(const std::vector<std::vector<TraceRecord>>& threads, TimePoint now,
                                     std::chrono::system_clock::time_point wall_time);

}  // namespace tactus
