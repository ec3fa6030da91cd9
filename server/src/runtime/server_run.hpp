#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>

#include "admin/http_listener.hpp"
#include "placement/room_placement.hpp"
#include "recording/recording_writer.hpp"
#include "runtime/tick_thread.hpp"
#include "settings/key_ring.hpp"
#include "telemetry/flight_recorder.hpp"

namespace tactus {

// One run of a server, from start to stop: its ports, and the work of each of its threads.
// The threads share its ownership, so one that is stuck can be left behind.
class ServerRun {
 public:
  // Opens the ports. Throws std::runtime_error.
  ServerRun(std::shared_ptr<const Settings> settings, std::shared_ptr<const KeyRing> keys);

  // Each is the whole life of one thread, and ends by itself after `request_stop`.
  void run_ticks(std::size_t thread);
  void run_gate();
  void run_watch();
  void run_log();
  void run_hook();
  void run_admin();
  void run_archive();
  void run_packer();
  void run_worker() { jobs_.serve(settings_->game); }

  // Only an earlier deadline replaces one.
  void drain(TimePoint deadline) noexcept;
  void request_stop() noexcept { orders_.stopping = true; }
  // Lets the other threads end without a tick thread that is not coming back.
  void abandon_ticks(std::size_t thread) noexcept;
  void log(const LogEntry& entry) { log_.write(entry, Clock::now()); }

  [[nodiscard]] bool stopping() const noexcept { return orders_.stopping; }
  [[nodiscard]] const std::string& address() const noexcept { return address_; }
  [[nodiscard]] std::string admin_address() const { return admin_ ? admin_->address() : std::string{}; }
  [[nodiscard]] Metrics metrics() const;
  [[nodiscard]] std::vector<RoomStatus> rooms() const;
  [[nodiscard]] std::string trace() const;
  // Each says what is wrong, if anything is.
  [[nodiscard]] std::optional<std::string> liveness_fault() const;
  [[nodiscard]] std::optional<std::string> readiness_fault() const;
  // Where a tick thread is, and since when.
  [[nodiscard]] std::string describe_ticks(std::size_t thread) const;

 private:
  [[nodiscard]] bool draining() const noexcept { return orders_.drain_deadline.load() != TimePoint::max(); }
  [[nodiscard]] bool ticks_ended() const noexcept;
  // Does the work at this interval, and once more after the tick threads have ended.
  template <class Work>
  void repeat(Duration interval, Work work);
  void update(RoomPlacement& directory);

  std::shared_ptr<const Settings> settings_;
  std::shared_ptr<const KeyRing> keys_;
  RateLimitedLog log_{settings_->options.log};
  Cgroup cgroup_;
  JobPool jobs_{settings_->threads};
  TickThread::Orders orders_;

  std::vector<UdpSocket> sockets_;  // the gate's, then each tick thread's
  std::string address_ = sockets_.front().address();
  TripleBuffer<SocketCounters> gate_counters_;
  NoteQueue gate_notes_;
  std::deque<TickThread> ticks_;

  mutable std::mutex recorders_mutex_;
  std::vector<FlightRecorder> recorders_;
  std::optional<HttpListener> admin_;
  std::optional<RecordingWriter> archive_;
  std::atomic<bool> archive_ended_ = false;
};

}  // namespace tactus
