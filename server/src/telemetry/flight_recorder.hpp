#pragma once

#include <deque>
#include <vector>

#include "telemetry/trace_record.hpp"

namespace tactus {

// One tick thread's latest records, and apart from those, the ones around its latest overruns.
class FlightRecorder {
 public:
  // Past four threads, they share the records of four, so that a trace stays quick to make and to open.
  explicit FlightRecorder(std::size_t threads = 1) noexcept : max_recent_{16'384 / std::max<std::size_t>(threads, 4)} {}

  void add(const TraceRecord& record);

  // Oldest first.
  [[nodiscard]] std::vector<TraceRecord> records() const;
  [[nodiscard]] std::vector<TraceRecord> latest(std::size_t most) const;

 private:
  struct Entry {
    TraceRecord record;
    bool near_overrun = false;
  };

  std::size_t max_recent_;
  std::deque<Entry> recent_;
  std::deque<TraceRecord> kept_;  // all older than the recent ones
  TimePoint keep_until_ = TimePoint::min();
};

}  // namespace tactus
