#include "outbox/match_tracker.hpp"

#include "reason_table.hpp"

namespace tactus {

void MatchTracker::follow(TimePoint now) {
  for (auto& open : open_) {
    auto& match = open.match;
    const bool has_closed = match->has_closed.load(std::memory_order_acquire);
    take_piece(open);
    pass_on_posts(open, has_closed);
    if (!has_closed) continue;
    close(*match, std::move(match->report), now);
    match.reset();
  }
  std::erase_if(open_, [](const Open& open) { return !open.match; });

  for (auto& room : closed_) {
    settle(room, now);
    follow_sleep(room.report);
    std::erase_if(room.report.jobs, [](const auto& job) { return job->done.load(); });
  }
  const auto is_finished = [](const Closed& room) {
    return room.is_settled && room.report.jobs.empty() && !room.report.sleeping_image;
  };
  for (auto& room : closed_) {
    if (is_finished(room)) finish(room);
  }
  std::erase_if(closed_, is_finished);
}

void MatchTracker::take_piece(Open& open) const {
  const auto& piece = open.match->checkpoint;
  if (!piece || !piece->is_ready.load(std::memory_order_acquire)) return;
  open.logged_tick = piece->room.setup.tick;
  auto bytes = piece->is_whole ? encode(piece->room) : Buffer{};
  if (!piece->is_whole) append_stretch(bytes, piece->frames_follow, piece->frames, piece->room);
  listeners_.logged({open.match->id, open.match->room, piece->is_whole, std::move(bytes), open.logged_tick, piece});
  piece->is_ready.store(false, std::memory_order_release);
}

void MatchTracker::follow_sleep(RoomReport& report) const {
  if (!report.sleeping_image || report.sleeping_image->is_being_written.load(std::memory_order_acquire)) return;
  const auto capture = std::move(report.sleeping_image);
  if (capture->is_asleep_on_disk) listeners_.slept(report.closed.match_id, capture->image.setup.tick);
}

void MatchTracker::pass_on_posts(Open& open, bool has_closed) const {
  const auto& match = *open.match;
  for (std::size_t count = 0; match.posts && count <= PostQueue::capacity; ++count) {
    if (!open.next_post) open.next_post = match.posts->waiting.pop();
    if (!open.next_post || (match.checkpoint && !has_closed && open.next_post->tick > open.logged_tick)) break;
    auto post = std::exchange(open.next_post, std::nullopt);
    listeners_.posted({match.room, match.id, post->number, post->tick, post->data});
    static_cast<void>(match.posts->spare_buffers.push(std::move(post->data)));
  }
}

void MatchTracker::close(const TrackedMatch& match, RoomReport report, TimePoint now) {
  for (auto& job : std::exchange(report.unsubmitted, {})) jobs_->submit_left_over(std::move(job));
  const bool is_asleep = report.is_asleep;
  if (!is_asleep)
    listeners_.closed(report.closed, {match.holds_name && is_final(report.closed.reason), report.was_not_recovered});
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
  for (auto& open : std::exchange(open_, {})) {
    pass_on_posts(open, /*has_closed=*/true);
    close(*open.match, {.closed = describe(*open.match), .is_asleep = open.match->has_slept}, now);
  }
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
