#pragma once

#include <atomic>

#include "outbox/job_pool.hpp"
#include "platform/thread_probe.hpp"
#include "platform/udp_socket.hpp"
#include "session/shard_context.hpp"
#include "telemetry/note_queue.hpp"
#include "telemetry/status.hpp"
#include "util/triple_buffer.hpp"

namespace tactus {

class Shard;

// Drives a shard with the real clock and a real socket. Other threads meet it only through queues and buffers that it
// never waits on.
class TickThread final : private Host {
 public:
  struct Orders {
    std::atomic<TimePoint> drain_deadline = TimePoint::max();
    std::atomic<bool> stopping = false;
  };

  struct Activity {
    TimePoint since;
    FixedName room;  // empty outside a game
  };

  // All that it is given must outlive it.
  TickThread(const Settings& settings, std::size_t index, UdpSocket& socket, const Cgroup& cgroup, JobPool& jobs);

  // The thread's whole life: serves until asked to stop, then closes the rooms and tells their players.
  void run(const Orders& orders);

  // For the gate's thread.
  [[nodiscard]] bool hand_over(Admission&& admission) { return admissions_.push(std::move(admission)); }
  [[nodiscard]] std::optional<TenantKey> next_ended_match() { return ended_matches_.pop(); }
  // For the hook's thread.
  [[nodiscard]] std::optional<RoomReport> next_closed_room() { return closed_rooms_.pop(); }
  [[nodiscard]] std::optional<Desync> next_desync() { return desyncs_.pop(); }
  // For the threads of the archive, the packer, the watch and the log, in that order.
  [[nodiscard]] std::optional<std::shared_ptr<Recording>> next_recording() { return recordings_.pop(); }
  [[nodiscard]] std::optional<std::shared_ptr<StateCapture>> next_image() { return images_.pop(); }
  [[nodiscard]] std::optional<TraceRecord> next_trace_record() { return trace_.pop(); }
  [[nodiscard]] NoteQueue& notes() noexcept { return notes_; }

  // For any thread.
  [[nodiscard]] ThreadProbe& probe() noexcept { return probe_; }
  [[nodiscard]] ShardStatus status() const { return status_.read(); }
  [[nodiscard]] Tenancy tenancy() const { return tenancy_.read(); }
  [[nodiscard]] Activity activity() const { return activity_.read(); }
  // Since it last came round.
  [[nodiscard]] Duration silence() const { return Clock::now() - activity().since; }
  [[nodiscard]] double load() const noexcept { return load_.load(std::memory_order_relaxed); }
  // It has been told to drain, has no room left, and has told their players.
  [[nodiscard]] bool is_drained() const noexcept { return drained_; }
  [[nodiscard]] bool has_ended() const noexcept { return ended_; }
  void mark_ended() noexcept { ended_ = true; }

 private:
  [[nodiscard]] TimePoint take_turn(Shard& shard);

  TimePoint now() override { return Clock::now(); }
  ThreadClock thread_clock() override { return ThreadProbe::clock(); }
  SchedulerStats known_scheduling() override { return probe_.known(); }
  SchedulerStats read_scheduling() override { return probe_.read(); }
  void entering(std::string_view room, TimePoint now) override { activity_.publish({now, FixedName{room}}); }
  std::optional<Datagram> receive() override { return socket_->receive(); }
  Bytes upcoming() override { return socket_->upcoming(); }
  std::size_t receive_capacity() override { return receive_capacity_; }
  void send(const Route& route, Bytes datagram) override { socket_->send(route, datagram); }
  void flush() override { socket_->flush(); }
  std::optional<Admission> next_admission() override { return admissions_.pop(); }
  std::size_t report_capacity() override;
  void report(RoomReport room) override;
  void report_desync(Desync desync) override { static_cast<void>(desyncs_.push(std::move(desync))); }
  void note(const VisitNote& note) override { notes_.push(note); }
  void trace(const TraceRecord& record) override { static_cast<void>(trace_.push(TraceRecord{record})); }
  void record(std::shared_ptr<Recording> recording) override;
  void pack(std::shared_ptr<StateCapture> image) override;
  bool submit(const std::shared_ptr<Job>& job) override { return jobs_->submit(index_, job); }

  const Settings* settings_;
  std::size_t index_;
  UdpSocket* socket_;
  std::size_t receive_capacity_;
  JobPool* jobs_;
  ThreadProbe probe_;

  SpscQueue<Admission> admissions_;
  SpscQueue<RoomReport> closed_rooms_;
  SpscQueue<TenantKey> ended_matches_;
  SpscQueue<Desync> desyncs_;
  SpscQueue<std::shared_ptr<Recording>> recordings_;
  SpscQueue<std::shared_ptr<StateCapture>> images_;
  SpscQueue<TraceRecord> trace_;
  NoteQueue notes_;

  TripleBuffer<ShardStatus> status_;
  TimePoint status_due_ = TimePoint::min();
  TripleBuffer<Tenancy> tenancy_;
  std::uint64_t tenancy_changes_ = 0;
  TripleBuffer<Activity> activity_;
  std::atomic<double> load_ = 0;
  std::atomic<bool> drained_ = false;
  std::atomic<bool> ended_ = false;
};

}  // namespace tactus
