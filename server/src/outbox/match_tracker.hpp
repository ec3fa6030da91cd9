#pragma once

#include <functional>

#include "outbox/job_pool.hpp"
#include "outbox/tracked_match.hpp"

namespace tactus {

// What is to be stored as a room closes, with its result or instead of one.
struct MatchEnd {
  std::string match_id;
  std::string room;
  bool retires_name = false;
  bool has_slept = false;  // so there is an image from which it must never wake again
  // The checkpoint is removed unless it has gone past this tick, as that of a room that has woken again may have.
  std::int64_t last_tick = INT64_MAX;
  bool keeps_checkpoint = false;          // as a save
  std::vector<std::uint64_t> unanswered;  // messages, to be answered then
};

// Follows each match from its opening to its hook. A match waits for its own recording and jobs, and for nothing of
// another's. Owns no clock, and never blocks.
class MatchTracker {
 public:
  // How long a result waits for its recording.
  static constexpr Duration recording_patience = std::chrono::seconds{2};

  // For each match, they are called in this order. For one that falls asleep or moves, only the first three are.
  struct Listeners {
    std::function<void(CheckpointWrite)> logged;
    // On a server that recovers, a post waits until the step that made it has been logged.
    std::function<void(MatchPost)> posted;
    std::function<void(MatchEnd)> left = [](const MatchEnd&) {};
    std::function<void(const ClosedRoom&, MatchEnd)> closed = [](const ClosedRoom&, const MatchEnd&) {};
    // It now names its recording, or will do without.
    std::function<void(const ClosedRoom&)> settled = [](const ClosedRoom&) {};
    // Its jobs have ended too.
    std::function<void(ClosedRoom)> finished;
  };

  // The pool must outlive it.
  MatchTracker(JobPool& jobs, Listeners listeners) : jobs_{&jobs}, listeners_{std::move(listeners)} {}

  void add(std::shared_ptr<TrackedMatch> match) { open_.push_back({std::move(match)}); }
  void follow(TimePoint now);
  // Closes the matches that no tick thread is left to close, each as the function says. One that has slept is left to
  // wake from that image again.
  void close_abandoned(const std::function<ClosedRoom(TrackedMatch&)>& describe, TimePoint now);
  // Waits no longer for recordings or jobs. Returns how many jobs had not ended.
  std::size_t finish_all();

  [[nodiscard]] bool empty() const noexcept { return open_.empty() && closed_.empty(); }
  // The matches that have closed, and are not finished.
  [[nodiscard]] std::size_t waiting() const noexcept { return closed_.size(); }
  // The results that went without the recording, which was not finished in time.
  [[nodiscard]] std::uint64_t late_recordings() const noexcept { return late_recordings_; }

 private:
  struct Open {
    std::shared_ptr<TrackedMatch> match;
    std::int64_t logged_tick = -1;
    std::optional<PostQueue::Post> next_post;  // of a later one
  };

  struct Closed {
    RoomReport report;
    TimePoint recording_due;
    bool is_settled = false;
  };

  void take_piece(Open& open) const;
  void pass_on_posts(Open& open, bool has_closed) const;
  void close(const TrackedMatch& match, RoomReport report, TimePoint now);
  void finish(Closed& room) const;
  void settle(Closed& room, TimePoint now);

  JobPool* jobs_;
  Listeners listeners_;
  std::vector<Open> open_;
  std::vector<Closed> closed_;
  std::uint64_t late_recordings_ = 0;
};

}  // namespace tactus
