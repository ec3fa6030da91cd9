#include "outbox/match_tracker.hpp"

#include "reason_table.hpp"

namespace tactus {

void MatchTracker::follow(TimePoint now) {
  for (auto& match : open_) {
    const bool has_closed = match->has_closed.load(std::memory_order_acquire);
    pass_on_posts(*match);
    if (!has_closed) continue;
    close(*match, std::move(match->report), now);
    match.reset();
  }
  std::erase(open_, nullptr);

  for (auto& room : closed_) {
    settle(room, now);
    std::erase_if(room.report.jobs, [](const auto& job) { return job->done.load(); });
  }
  const auto is_finished = [](const Closed& room) { return room.is_settled && room.report.jobs.empty(); };
  for (auto& room : closed_) {
    if (is_finished(room)) finish(room);
  }
  std::erase_if(closed_, is_finished);
}

void MatchTracker::pass_on_posts(TrackedMatch& match) const {
  for (std::size_t count = 0; match.posts && count < PostQueue::capacity; ++count) {
    auto post = match.posts->waiting.pop();
    if (!post) break;
    listeners_.posted({match.room, match.id, post->number, post->tick, post->data});
    static_cast<void>(match.posts->spare_buffers.push(std::move(post->data)));
  }
}

void MatchTracker::close(const TrackedMatch& match, RoomReport report, TimePoint now) {
  for (auto& job : std::exchange(report.unsubmitted, {})) jobs_->submit_left_over(std::move(job));
  const bool is_asleep = report.is_asleep;
  if (!is_asleep) listeners_.closed(report.closed, match.holds_name && is_final(report.closed.reason));
  closed_.push_back({std::move(report), now + recording_patience, /*is_settled=*/is_asleep});
}

void MatchTracker::finish(Closed& room) const {
  if (!room.report.is_asleep) listeners_.finished(std::move(room.report.closed));
}

void MatchTracker::settle(Closed& room, TimePoint now) {
  const auto& recording = room.report.recording;
  const bool is_unfinished = recording && !recording->finished;
  if (room.is_settled || (is_unfinished && now < room.recording_due)) return;
  if (is_unfinished) {
    ++late_recordings_;
  } else if (recording) {
    room.report.closed.recording = recording->path;
  }
  room.is_settled = true;
  listeners_.settled(room.report.closed);
}

void MatchTracker::close_abandoned(const std::function<ClosedRoom(TrackedMatch&)>& describe, TimePoint now) {
  follow(now);
  for (const auto& match : std::exchange(open_, {}))
    close(*match, {.closed = describe(*match), .is_asleep = match->has_slept}, now);
  follow(now);
}

std::size_t MatchTracker::finish_all() {
  std::size_t unfinished_jobs = 0;
  for (auto& room : std::exchange(closed_, {})) {
    settle(room, TimePoint::max());
    unfinished_jobs += room.report.jobs.size();
    finish(room);
  }
  return unfinished_jobs;
}

}  // namespace tactus
