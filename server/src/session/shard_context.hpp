#pragma once

#include <optional>

#include <tactus/server_options.hpp>

#include "host/scheduler_stats.hpp"
#include "outbox/job.hpp"
#include "outbox/state_capture.hpp"
#include "placement/admission.hpp"
#include "placement/tenancy.hpp"
#include "recording/recording.hpp"
#include "session/resume_tickets.hpp"
#include "session/session_table.hpp"
#include "settings/settings.hpp"
#include "telemetry/counters.hpp"
#include "telemetry/trace_record.hpp"
#include "telemetry/visit_note.hpp"

namespace tactus {

struct RoomReport {
  ClosedRoom closed;
  std::shared_ptr<Recording> recording;  // the hook waits for it; null if there is none
  bool name_is_spent = false;            // no room may be opened under it again
};

// All that a shard needs from outside. A tick thread gives it the real thing, and the harness a simulation.
// No call may block.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  [[nodiscard]] virtual TimePoint now() = 0;
  [[nodiscard]] virtual ThreadClock thread_clock() = 0;
  // The first is a moment old and costs nothing. The second reads files.
  [[nodiscard]] virtual SchedulerStats known_scheduling() = 0;
  [[nodiscard]] virtual SchedulerStats read_scheduling() = 0;
  // Names the room whose game is about to run, or none, for a watchdog to report if it never returns.
  virtual void entering(std::string_view room, TimePoint now) = 0;

  // The bytes last until the next call.
  [[nodiscard]] virtual std::optional<Datagram> receive() = 0;
  // The bytes that `receive` will give next, if they are at hand; or else none.
  [[nodiscard]] virtual Bytes upcoming() = 0;
  // About how many small datagrams can wait.
  [[nodiscard]] virtual std::size_t receive_capacity() = 0;
  // May hold the datagram until `flush`.
  virtual void send(const Route& route, Bytes datagram) = 0;
  virtual void flush() = 0;

  [[nodiscard]] virtual std::optional<Admission> next_admission() = 0;
  // How many more rooms are sure to find a place with `report`, `record` and `pack`.
  [[nodiscard]] virtual std::size_t report_capacity() = 0;
  virtual void report(RoomReport room) = 0;
  // These three may be dropped.
  virtual void report_desync(Desync desync) = 0;
  virtual void note(const VisitNote& note) = 0;
  virtual void trace(const TraceRecord& record) = 0;
  // Each has the slow work done elsewhere. A room has one image at a time being packed.
  virtual void record(std::shared_ptr<Recording> recording) = 0;
  virtual void pack(std::shared_ptr<StateCapture> image) = 0;
  // False if it must be offered again later.
  [[nodiscard]] virtual bool submit(const std::shared_ptr<Job>& job) = 0;
};

// What the rooms and seats of one shard share.
struct ShardContext {
  const Settings& settings;
  Host& host;
  Entropy entropy;
  std::size_t thread = 0;
  SessionTable sessions;
  ResumeTickets tickets;
  Counters counters;
  std::optional<TimePoint> drain_deadline;
  // Grows whenever a room opens or closes, or a seat is asked for or given up.
  std::uint64_t tenancy_changes = 0;
  InputBlock scratch_inputs;
  // One for all rooms, so that it stays in the cache.
  Scene scratch_scene{settings.game.schema};
};

}  // namespace tactus
