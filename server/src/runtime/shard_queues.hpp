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

// What the queues of all a server's shards share.
struct SharedWork {
  explicit SharedWork(std::size_t tick_threads) : jobs{tick_threads} {}

  JobPool jobs;
  std::atomic<std::size_t> hooks_waiting = 0;  // for rooms that have closed
  Semaphore room_closed;                       // until its result is stored, a crash would lose it
  Semaphore image_work;                        // for the keeper of room images
  std::atomic<std::size_t> unwritten_images = 0;
  // Must not block.
  std::function<void()> wake_coordinator = [] {};
};

// All that passes between one shard and the slower threads. The shard's side never waits, and takes no lock.
class ShardQueues final : public PlacementLink, public Outbox, public Telemetry {
 public:
  struct Activity {
    TimePoint since;
    FixedName room;  // empty outside a game
  };

  // What is shared must outlive it.
  ShardQueues(const Settings& settings, std::size_t thread, SharedWork& shared);

  // For the shard's thread, after each turn: passes on the events for which there was no place. Returns whether the
  // turn told of any.
  bool end_turn();

  // For the handshake thread.
  // The first gives false if there is no space. An order always finds a place.
  [[nodiscard]] bool admit(Admission&& admission);
  void order(RoomOrder order);
  [[nodiscard]] std::optional<PlacementEvent> next_event();

  // For the threads of the match tracker and of the hooks.
  [[nodiscard]] std::optional<std::shared_ptr<TrackedMatch>> next_match() { return matches_.pop(); }
  [[nodiscard]] std::optional<Desync> next_desync() { return desyncs_.pop(); }
  // For the threads of the recording writer, the packer, the monitor and the log, in that order.
  [[nodiscard]] std::optional<std::shared_ptr<Recording>> next_recording() { return recordings_.pop(); }
  [[nodiscard]] std::optional<std::shared_ptr<StateCapture>> next_capture() { return captures_.pop(); }
  [[nodiscard]] std::optional<TraceRecord> next_trace_record() { return trace_.pop(); }
  [[nodiscard]] NoteQueue& notes() noexcept { return notes_; }
  // For the keeper of room images.
  [[nodiscard]] std::optional<std::shared_ptr<RoomCapture>> next_image() { return images_.pop(); }
  // For any other thread.
  [[nodiscard]] Activity activity() const { return activity_.read(); }

  // For the shard.
  [[nodiscard]] std::optional<Errand> next_errand() override { return errands_.pop(); }
  void tell(PlacementEvent event) override;

  [[nodiscard]] std::size_t room_capacity() override;
  void track(std::shared_ptr<TrackedMatch> match) override;
  void record(std::shared_ptr<Recording> recording) override;
  void pack(std::shared_ptr<StateCapture> capture) override;
  void store(std::shared_ptr<RoomCapture> capture) override;
  void report_desync(Desync desync) override { static_cast<void>(desyncs_.push(std::move(desync))); }
  [[nodiscard]] bool submit(const std::shared_ptr<Job>& job) override { return shared_->jobs.submit(thread_, job); }

  void entering(std::string_view room, std::int64_t tick, TimePoint now) override {
    running_room = {FixedName{room}, tick};
    running_frames = {};
    activity_.publish({now, running_room.name});
  }
  void note(const VisitNote& note) override { notes_.push(note); }
  void trace(const TraceRecord& record) override { static_cast<void>(trace_.push(TraceRecord{record})); }

 private:
  void pass_on_events();
  void pass_on_orders();

  std::size_t thread_;
  SharedWork* shared_;
  SpscQueue<Errand> errands_;
  Ring<Errand> waiting_orders_{1};  // the coordinator limits them
  SpscQueue<PlacementEvent> events_;
  // An errand leads to a few events at most, and none comes while the handshake thread is not reading.
  Ring<PlacementEvent> waiting_events_;
  bool has_told_ = false;
  SpscQueue<std::shared_ptr<TrackedMatch>> matches_;
  SpscQueue<Desync> desyncs_;
  SpscQueue<std::shared_ptr<Recording>> recordings_;
  SpscQueue<std::shared_ptr<StateCapture>> captures_;
  SpscQueue<std::shared_ptr<RoomCapture>> images_;
  SpscQueue<TraceRecord> trace_;
  NoteQueue notes_;
  TripleBuffer<Activity> activity_;
};

}  // namespace tactus
