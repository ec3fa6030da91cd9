#pragma once

#include <mutex>

#include "settings/settings.hpp"
#include "status/history.hpp"
#include "status/incident_log.hpp"

namespace tactus {

// What a server remembers of its recent past. Safe from any thread but a tick thread.
class StatusBoard {
 public:
  StatusBoard(const Settings& settings, Moment now)
      : recorders_(settings.threads, FlightRecorder{settings.threads}),
        incidents_{settings.options.tick_rate, settings.threads},
        history_{now} {}

  void add(std::size_t thread, const TraceRecord& record, Moment now) {
    const std::scoped_lock lock{mutex_};
    incidents_.add(thread, record, recorders_[thread], now);
    recorders_[thread].add(record);
  }

  // Calls `read_status` if a sample is due.
  template <class ReadStatus>
  void sample(ReadStatus read_status, Moment now) {
    const std::scoped_lock lock{mutex_};
    if (!history_.is_due(now.time)) return;
    const auto status = read_status();
    history_.add(status, now);
    for (std::size_t thread = 0; thread < recorders_.size(); ++thread) {
      const auto& seen = status.threads[thread];
      incidents_.note_silence(thread, seen.room.view(), seen.silence, recorders_[thread], now);
    }
  }

  // Gives what `look(history, incidents)` returns.
  template <class Look>
  [[nodiscard]] auto read(Look look) const {
    const std::scoped_lock lock{mutex_};
    return look(history_, incidents_);
  }

  // By thread.
  [[nodiscard]] std::vector<std::vector<TraceRecord>> trace_records() const {
    const std::scoped_lock lock{mutex_};
    std::vector<std::vector<TraceRecord>> records(recorders_.size());
    std::ranges::transform(recorders_, records.begin(), &FlightRecorder::records);
    return records;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<FlightRecorder> recorders_;
  IncidentLog incidents_;
  History history_;
};

}  // namespace tactus
