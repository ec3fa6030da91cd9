#pragma once

#include "outbox/job_pool.hpp"
#include "outbox/outbox.hpp"
#include "placement/placement_link.hpp"
#include "settings/settings.hpp"
#include "telemetry/note_queue.hpp"
#include "telemetry/telemetry.hpp"
#include "util/ring.hpp"
#include "util/triple_buffer.hpp"

namespace tactus {

// All that passes between one shard and the slower threads. The shard's side never waits, and takes no lock.
class ShardQueues final : public PlacementLink, public Outbox, public Telemetry {
 public:
  struct Activity {
    TimePoint since;
    FixedName room;  // empty outside a game
  };

  // The pool must outlive it.
  ShardQueues(const Settings& settings, std::size_t thread, JobPool& jobs);

  // For the shard's thread, after each turn: passes on the events for which there was no place. Returns whether the
  // turn told of any.
  bool end_turn();

  // For the handshake thread.
  [[nodiscard]] bool hand_over(Admission&& admission) { return admissions_.push(std::move(admission)); }
  [[nodiscard]] std::optional<PlacementEvent> next_event() { return events_.pop(); }
  // For the hook thread.
  [[nodiscard]] std::optional<RoomReport> next_closed_room() { return closed_rooms_.pop(); }
  [[nodiscard]] std::optional<Desync> next_desync() { return desyncs_.pop(); }
  // For the threads of the recording writer, the packer, the monitor and the log, in that order.
  [[nodiscard]] std::optional<std::shared_ptr<Recording>> next_recording() { return recordings_.pop(); }
  [[nodiscard]] std::optional<std::shared_ptr<StateCapture>> next_capture() { return captures_.pop(); }
  [[nodiscard]] std::optional<TraceRecord> next_trace_record() { return trace_.pop(); }
  [[nodiscard]] NoteQueue& notes() noexcept { return notes_; }
  // For any other thread.
  [[nodiscard]] Activity activity() const { return activity_.read(); }

  // For the shard.
  [[nodiscard]] std::optional<Admission> next_admission() override { return admissions_.pop(); }
  void tell(PlacementEvent event) override;

  [[nodiscard]] std::size_t room_capacity() override;
  void report(RoomReport room) override;
  void record(std::shared_ptr<Recording> recording) override;
  void pack(std::shared_ptr<StateCapture> capture) override;
  void report_desync(Desync desync) override { static_cast<void>(desyncs_.push(std::move(desync))); }
  [[nodiscard]] bool submit(const std::shared_ptr<Job>& job) override { return jobs_->submit(thread_, job); }

  void entering(std::string_view room, TimePoint now) override { activity_.publish({now, FixedName{room}}); }
  void note(const VisitNote& note) override { notes_.push(note); }
  void trace(const TraceRecord& record) override { static_cast<void>(trace_.push(TraceRecord{record})); }

 private:
  void pass_on_events();

  std::size_t thread_;
  JobPool* jobs_;
  SpscQueue<Admission> admissions_;
  SpscQueue<PlacementEvent> events_;
  // An admission leads to three events at most, and none comes while the handshake thread is not reading.
  Ring<PlacementEvent> waiting_events_;
  bool has_told_ = false;
  SpscQueue<RoomReport> closed_rooms_;
  SpscQueue<Desync> desyncs_;
  SpscQueue<std::shared_ptr<Recording>> recordings_;
  SpscQueue<std::shared_ptr<StateCapture>> captures_;
  SpscQueue<TraceRecord> trace_;
  NoteQueue notes_;
  TripleBuffer<Activity> activity_;
};

}  // namespace tactus
