#pragma once

#include <deque>
#include <functional>

#include <tactus/harness.hpp>
#include <tactus/random.hpp>

#include "delay_line.hpp"
#include "handshake/handshake_server.hpp"
#include "outbox/hook_runner.hpp"
#include "recording/recording_writer.hpp"
#include "shard/shard.hpp"
#include "telemetry/flight_recorder.hpp"

namespace tactus {

// A gate and a shard in virtual time. The shard's own clock runs ahead of the world's while it works, and it is not
// woken again until the world has caught up.
class SimulatedServer final : private Host {
 public:
  // Takes a datagram from the server. Its arrival is the time at which it left.
  using Wire = std::function<void(const Datagram&)>;

  SimulatedServer(GameType game, const HarnessOptions& options, TimePoint now, Random& seeds, Wire wire);

  void deliver(const Datagram& datagram);
  [[nodiscard]] TimePoint wake_time() const noexcept;
  void wake(TimePoint now, HandshakeServer::WallTime wall_time);

  void set_step_cost(Duration cost) noexcept { step_cost_ = cost; }
  void stall_until(TimePoint end) noexcept;
  void drain(TimePoint deadline);
  void stop(TimePoint now);

  [[nodiscard]] Metrics metrics() const;
  [[nodiscard]] std::vector<RoomStatus> rooms() const;
  [[nodiscard]] const FlightRecorder& flight_recorder() const noexcept { return flight_recorder_; }
  [[nodiscard]] Game* find_game(std::string_view room) const noexcept;

 private:
  class TimedGame;

  [[nodiscard]] Settings make_settings(GameType game, const HarnessOptions& options);
  [[nodiscard]] TimePoint shard_wake_time() const noexcept;
  [[nodiscard]] ShardStatus status() const;
  void take_turn();

  TimePoint now() override { return clock_; }
  // Its thread is never kept from a processor, and never waits.
  ThreadClock thread_clock() override { return {clock_.time_since_epoch()}; }
  SchedulerStats known_scheduling() override { return {Duration{}, Duration{}}; }
  SchedulerStats read_scheduling() override { return known_scheduling(); }
  void entering(std::string_view /*room*/, TimePoint /*now*/) override {}
  std::optional<Datagram> receive() override { return for_shard_.pop(clock_); }
  Bytes upcoming() override { return {}; }
  void send(const Route& route, Bytes datagram) override { wire_({route, clock_, datagram}); }
  void flush() override {}
  std::size_t receive_capacity() override { return DelayLine::capacity; }
  std::optional<Admission> next_admission() override;
  std::size_t report_capacity() override { return SIZE_MAX; }
  void report(RoomReport room) override { closed_rooms_.push_back(std::move(room)); }
  void report_desync(Desync desync) override { desyncs_.push_back(std::move(desync)); }
  void record(std::shared_ptr<Recording> recording) override { archive_->add(std::move(recording)); }
  void pack(std::shared_ptr<StateCapture> image) override { image->pack(); }
  void note(const VisitNote& note) override { log_.write(note.entry({}), clock_); }
  void trace(const TraceRecord& record) override { flight_recorder_.add(record); }
  bool submit(const std::shared_ptr<Job>& job) override;

  Wire wire_;
  Random random_;
  Duration wake_jitter_;
  Duration job_time_;
  Duration step_cost_{};
  TimePoint clock_;
  TimePoint stalled_until_;
  TimePoint deadline_ = TimePoint::max();
  DelayLine for_gate_;
  DelayLine for_shard_;
  std::deque<Admission> admissions_;
  std::vector<RoomReport> closed_rooms_;
  std::vector<Desync> desyncs_;
  std::deque<std::pair<TimePoint, std::shared_ptr<Job>>> jobs_;  // and when each is done
  FlightRecorder flight_recorder_;
  std::optional<TimePoint> drain_deadline_;
  std::vector<const TimedGame*> games_;
  Settings settings_;
  KeyRing keys_{settings_.options.keys};
  RateLimitedLog log_{settings_.options.log};
  std::optional<RecordingWriter> archive_;
  HandshakeServer gate_;
  Shard shard_;
};

}  // namespace tactus
