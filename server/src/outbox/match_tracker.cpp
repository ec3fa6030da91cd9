#include "outbox/match_tracker.hpp"

#include "reason_table.hpp"

namespace tactus {
namespace {

// Of a match that has closed. Its checkpoint stands until the image that is to replace it has been written.
bool is_falling_asleep(const TrackedMatch& match) noexcept {
  const auto& image = match.report.sleeping_image;
  return match.checkpoint && image && image->is_being_written.load(std::memory_order_acquire);
}

}  // namespace

void MatchTracker::follow(TimePoint now) {
  for (auto& open : open_) {
    auto& match = open.match;
    const bool has_closed = match->has_closed.load(std::memory_order_acquire) && !is_falling_asleep(*match);
    take_piece(open);
    pass_on_posts(open, has_closed);
    if (!has_closed) continue;
    close(*match, std::move(match->report), now);
    match.reset();
  }
  std::erase_if(open_, [](const Open& open) { return !open.match; });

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

void MatchTracker::take_piece(Open& open) const {
  const auto& piece = open.match->checkpoint;
  if (!piece || !piece->is_ready.load(std::memory_order_acquire)) return;
  open.logged_tick = piece->room.setup.tick;
  auto bytes = piece->is_whole ? encode(piece->room) : Buffer{};
  if (!piece->is_whole) append_stretch(bytes, piece->frames_follow, piece->frames, piece->room);
  listeners_.logged({open.match->id, open.match->room, piece->is_whole, std::move(bytes), open.logged_tick, piece});
  piece->is_ready.store(false, std::memory_order_release);
}

void MatchTracker::pass_on_posts(Open& open, bool has_closed) const {
  const auto& match = *open.match;
  for (std::size_t count = 0; match.posts && count <= PostQueue::capacity; ++count) {
    if (!open.next_post) open.next_post = match.posts->waiting.pop();
    if (!open.next_post || (match.checkpoint && !has_closed && open.next_post->tick > open.logged_tick)) break;
    auto post = std::exchange(open.next_post, std::nullopt);
    MatchPost told{match.room, match.id, post->number, post->tick};
    (post->is_move ? told.moved_to : told.data) = post->data;
    listeners_.posted(std::move(told));
    static_cast<void>(match.posts->spare_buffers.push(std::move(post->data)));
  }
}

void MatchTracker::close(const TrackedMatch& match, RoomReport report, TimePoint now) {
  for (auto& job : std::exchange(report.unsubmitted, {})) jobs_->submit_left_over(std::move(job));
  const bool goes_on = report.goes_on();
  MatchEnd end{.match_id = match.id, .room = match.room, .unanswered = std::move(report.unanswered)};
  if (report.closed.reason == Reason::moved) {
    end.last_tick = report.last_tick;
    listeners_.left(std::move(end));
  } else if (report.is_asleep) {
    const auto image = std::move(report.sleeping_image);
    const bool is_on_disk =
        image && !image->is_being_written.load(std::memory_order_acquire) && image->is_asleep_on_disk;
    end.last_tick = is_on_disk ? image->image.setup.tick : -1;
    listeners_.left(std::move(end));
  } else {
    end.retires_name = match.holds_name && is_final(report.closed.reason);
    end.has_slept = match.has_slept;
    end.keeps_checkpoint = report.keeps_checkpoint;
    listeners_.closed(report.closed, std::move(end));
  }
  closed_.push_back({std::move(report), now + recording_patience, /*is_settled=*/goes_on});
}

void MatchTracker::finish(Closed& room) const {
  if (!room.report.goes_on()) listeners_.finished(std::move(room.report.closed));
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
  std::erase_if(open_, [&](Open& open) {
    if (open.match->has_closed.load(std::memory_order_acquire)) return false;
    if (!open.match->has_slept) pass_on_posts(open, /*has_closed=*/true);
    close(*open.match, {.closed = describe(*open.match), .is_asleep = open.match->has_slept}, now);
    return true;
  });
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
