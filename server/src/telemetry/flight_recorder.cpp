#include "telemetry/flight_recorder.hpp"

#include <algorithm>

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr Duration kept_before = 100ms;
constexpr Duration kept_after = 50ms;

}  // namespace

void FlightRecorder::add(const TraceRecord& record) {
  if (recent_.size() == max_recent_) {
    if (recent_.front().near_overrun) {
      if (kept_.size() == 2 * max_recent_) kept_.pop_front();
      kept_.push_back(recent_.front().record);
    }
    recent_.pop_front();
  }
  if (record.overrun) {
    keep_until_ = record.start + record.length + kept_after;
    // Back to before the tick was due, for whatever held it up.
    const auto since = record.start - record.lateness - kept_before;
    for (auto index = recent_.size(); index-- > 0 && !recent_[index].near_overrun;) {
      if (recent_[index].record.start + recent_[index].record.length < since) break;
      recent_[index].near_overrun = true;
    }
  }
  recent_.push_back({record, record.start <= keep_until_});
}

std::vector<TraceRecord> FlightRecorder::records() const {
  std::vector<TraceRecord> all{kept_.begin(), kept_.end()};
  for (const auto& entry : recent_) all.push_back(entry.record);
  return all;
}

std::vector<TraceRecord> FlightRecorder::latest(std::size_t most) const {
  std::vector<TraceRecord> found;
  for (auto index = recent_.size() - std::min(most, recent_.size()); index < recent_.size(); ++index)
    found.push_back(recent_[index].record);
  return found;
}

}  // namespace tactus
