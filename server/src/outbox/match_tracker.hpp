#pragma once

#include <functional>

#include "outbox/job_pool.hpp"
#include "outbox/tracked_match.hpp"

namespace tactus {

// Follows each match from its opening to its hook. A match waits for its own recording and jobs, and for nothing of
// another's. Owns no clock, and never blocks.
class MatchTracker {
 public:
  // How long a result waits for its recording.
  static constexpr Duration recording_patience = std::chrono::seconds{2};

  // For each match, they are called in this order. For one that falls asleep, only the first is.
  struct Listeners {
    std::function<void(MatchPost)> posted;
    // Its name is to be retired with its result if the flag is set.
    std::function<void(const ClosedRoom&, bool)> closed = [](const ClosedRoom&, bool) {};
    // It now names its recording, or will do without.
    std::function<void(const ClosedRoom&)> settled = [](const ClosedRoom&) {};
    // Its jobs have ended too.
    std::function<void(ClosedRoom)> finished;
  };

  // The pool must outlive it.
  MatchTracker(JobPool& jobs, Listeners listeners) : jobs_{&jobs}, listeners_{std::move(listeners)} {}

  void add(std::shared_ptr<TrackedMatch> match) { open_.push_back(std::move(match)); }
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
  struct Closed {
    RoomReport report;
    TimePoint recording_due;
    bool is_settled = false;
  };

  void pass_on_posts(TrackedMatch& match) const;
  void close(const TrackedMatch& match, RoomReport report, TimePoint now);
  void finish(Closed& room) const;
  void settle(Closed& room, TimePoint now);

  JobPool* jobs_;
  Listeners listeners_;
  std::vector<std::shared_ptr<TrackedMatch>> open_;
  std::vector<Closed> closed_;
  std::uint64_t late_recordings_ = 0;
};

}  // namespace tactus
