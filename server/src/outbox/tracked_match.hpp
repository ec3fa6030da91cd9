#pragma once

#include <atomic>
#include <memory>

#include <tactus/server_options.hpp>

#include "outbox/checkpoint_piece.hpp"
#include "outbox/job.hpp"
#include "outbox/room_capture.hpp"
#include "recording/recording.hpp"
#include "util/spsc_queue.hpp"

namespace tactus {

// A room's posts, on their way from its tick thread. Their buffers come back, so that posting does not allocate.
struct PostQueue {
  static constexpr std::size_t capacity = 256;

  struct Post {
    std::int64_t number = 0;
    std::int64_t tick = 0;
    std::string data;
    bool is_move = false;  // so the data is this server's address
  };

  SpscQueue<Post> waiting{capacity};
  SpscQueue<std::string> spare_buffers{capacity};
};

// What a room leaves behind.
struct RoomReport {
  // Its match has not ended, so nobody is told.
  [[nodiscard]] bool goes_on() const noexcept { return is_asleep || closed.reason == Reason::moved; }

  ClosedRoom closed;
  std::shared_ptr<Recording> recording;           // null if there is none
  std::vector<std::shared_ptr<Job>> jobs;         // whose results it has not had
  std::vector<std::shared_ptr<Job>> unsubmitted;  // those of them for which the pool had no place
  bool is_asleep = false;
  std::shared_ptr<const RoomCapture> sleeping_image;
  bool keeps_checkpoint = false;          // as a save
  std::vector<std::uint64_t> unanswered;  // the serials of messages that its checkpoint may not hold
  std::int64_t last_tick = 0;
};

// A room as the slower threads know it, from before its game is made. So it has a result even if its thread gets stuck.
struct TrackedMatch {
  // The rest of the report must have been filled in.
  void close(Reason reason, std::string error) {
    report.closed.room = room;
    report.closed.match_id = id;
    report.closed.reason = reason;
    report.closed.error = std::move(error);
    has_closed.store(true, std::memory_order_release);
  }

  void set_private_result(std::string_view data) {
    if (private_result_is_taken.test_and_set()) return;
    report.closed.private_result = data;
    private_result_is_taken.clear();
  }
  // For a room that its thread will not close. Should that thread wake after all, it can no longer change it.
  [[nodiscard]] std::string seize_private_result() {
    return private_result_is_taken.test_and_set() ? std::string{} : report.closed.private_result;
  }

  std::string id;
  std::string room;
  bool holds_name = false;                      // against later joins, once it has ended
  bool has_slept = false;                       // so the data folder has an image of it
  std::unique_ptr<PostQueue> posts;             // null if nobody takes them
  std::shared_ptr<CheckpointPiece> checkpoint;  // null unless the server recovers

  RoomReport report;  // the room's until it has closed
  std::atomic<bool> has_closed = false;
  std::atomic_flag private_result_is_taken;
};

}  // namespace tactus
