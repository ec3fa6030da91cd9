#pragma once

#include <deque>
#include <map>

#include <tactus/harness.hpp>

#include "handshake/handshake_server.hpp"
#include "recording/recording_writer.hpp"
#include "simulated_thread.hpp"
#include "telemetry/flight_recorder.hpp"

namespace tactus {

// A whole server in virtual time: its handshakes, its placement and its tick threads, joined by their real queues. The
// slow work that those hold is done after each turn.
class SimulatedServer {
 public:
  SimulatedServer(GameType game, const HarnessOptions& options, TimePoint now, Random& seeds, Wire wire);

  void deliver(const Datagram& datagram);
  [[nodiscard]] TimePoint wake_time() const noexcept;
  void wake(TimePoint now, WallTime wall_time);

  void set_step_cost(Duration cost) noexcept { step_cost_ = cost; }
  void stall_until(TimePoint end) noexcept { stalled_until_ = std::max(stalled_until_, end); }
  void drain(TimePoint deadline);
  void stop(TimePoint now);

  [[nodiscard]] Metrics metrics() const;
  [[nodiscard]] std::vector<RoomStatus> rooms() const;
  [[nodiscard]] std::vector<std::vector<TraceRecord>> trace_records() const;
  [[nodiscard]] Game* find_game(std::string_view room) const noexcept;

 private:
  class TimedGame;

  [[nodiscard]] Settings make_settings(GameType game, const HarnessOptions& options);
  [[nodiscard]] ShardStatus status(std::size_t thread) const;
  void take_turn(std::size_t thread, TimePoint now);
  void do_slow_work(std::size_t thread);

  Wire wire_;
  Random random_;
  Duration wake_jitter_;
  Duration job_time_;
  Duration step_cost_{};
  TimePoint now_;
  TimePoint stalled_until_;
  std::optional<TimePoint> drain_deadline_;
  std::vector<const TimedGame*> games_;

  Settings settings_;
  KeyRing keys_{settings_.options.keys};
  RateLimitedLog log_{settings_.options.log};
  std::optional<RecordingWriter> recording_writer_;
  JobPool pool_{settings_.threads};
  std::multimap<TimePoint, std::shared_ptr<Job>> jobs_;  // by when each is done
  std::vector<FlightRecorder> flight_recorders_;

  LaneTable lanes_{settings_.threads, settings_.options.max_rooms};
  RoomPlacement placement_{settings_, lanes_};
  DelayLine handshakes_;
  HandshakeServer handshake_server_;
  std::deque<SimulatedThread> threads_;
};

}  // namespace tactus
