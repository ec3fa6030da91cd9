#pragma once

#include <functional>

#include "outbox/job_pool.hpp"
#include "outbox/tracked_match.hpp"

namespace tactus {

// What is to be stored with a match's result.
struct MatchEnd {
  bool retires_name = false;
  bool keeps_checkpoint = false;  // as a save
};

// Follows each match from its opening to its hook. A match waits for its own recording and jobs, and for nothing of
// another's. Owns no clock, and never blocks.
class MatchTracker {
 public:
  // How long a result waits for its recording.
  static constexpr Duration recording_patience = std::chrono::seconds{2};

  // For each match, they are called in this order. For one that falls asleep, only the first three are.
  struct Listeners {
    std::function<void(CheckpointWrite)> logged;
    // On a server that recovers, a post waits until the step that made it has been logged.
    std::function<void(MatchPost)> posted;
    // Its sleeping image, of that tick, is on the disk.
    std::function<void(const std::string&, std::int64_t)> slept = [](const std::string&, std::int64_t) {};
    std::function<void(const ClosedRoom&, MatchEnd)> closed = [](const ClosedRoom&, MatchEnd) {};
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
  void follow_sleep(RoomReport& report) const;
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
