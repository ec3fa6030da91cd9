#pragma once

#include <deque>
#include <set>

#include "telemetry/flight_recorder.hpp"
#include "util/moment.hpp"

namespace tactus {

// A stretch in which one tick thread's rooms stood still or lost time, or a room's crash.
struct Incident {
  std::uint64_t id = 0;
  std::size_t thread = 0;
  Moment began;
  Duration length{};
  Duration longest_stall{};
  std::string_view cause;       // the name of a Cause, "crash", or "stuck" for a step that has yet to return
  std::string room;             // whose game it was, or else the one that was held up the longest
  std::set<std::string> rooms;  // some of those that were held up
  Duration lost{};              // by them all
  std::vector<TraceRecord> trace;
};

// Finds incidents in the flight recorders' records. Each keeps its own trace, which a recorder would soon lose.
class IncidentLog {
 public:
  static constexpr std::size_t max_incidents = 50;

  IncidentLog(Rate tick_rate, std::size_t threads) : rate_{tick_rate}, ongoing_(threads) {}

  // Before the recorder is given the record.
  void add(std::size_t thread, const TraceRecord& record, const FlightRecorder& recorder, Moment now);

  // For a thread that has been in this room's game for so long.
  void note_silence(std::size_t thread, std::string_view room, Duration silence, const FlightRecorder& recorder,
                    Moment now);

  // Oldest first.
  [[nodiscard]] const std::deque<Incident>& incidents() const noexcept { return incidents_; }
  // Null if it has been forgotten.
  [[nodiscard]] const Incident* find(std::uint64_t id) const noexcept;

 private:
  struct Ongoing {
    std::uint64_t id = 0;
    TimePoint ends = TimePoint::min();
    Duration blame{};  // the weight of the record that named the cause
  };

  // Null if there is none near that time.
  [[nodiscard]] Incident* ongoing_at(std::size_t thread, TimePoint time);
  Incident& continue_or_begin(std::size_t thread, TimePoint time, const FlightRecorder& recorder, Moment now);
  Incident& begin(std::size_t thread, TimePoint time, const FlightRecorder& recorder, Moment now);

  Rate rate_;
  std::deque<Incident> incidents_;
  std::vector<Ongoing> ongoing_;  // by thread
  std::uint64_t last_id_ = 0;
};

}  // namespace tactus
