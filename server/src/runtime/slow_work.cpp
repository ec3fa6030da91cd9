#include "runtime/slow_work.hpp"

#include "outbox/hook_runner.hpp"
#include "placement/room_registry.hpp"
#include "recording/replayer.hpp"

namespace tactus {
namespace {

constexpr Duration poll_interval = std::chrono::milliseconds{50};
constexpr Duration packer_poll_interval = std::chrono::milliseconds{10};
constexpr std::size_t max_posts_for_hook = 4096;

}  // namespace

SlowWork::SlowWork(ServerRun& run)
    : run_{&run}, images_{run.settings->options.data_dir}, data_folder_users_{run.settings->game.saves ? 2 : 1} {
  if (!run.settings->options.record.empty()) writer_.emplace(*run.settings, run.log);
  if (PostOffice::is_needed(run.settings->options))
    post_office_ =
        std::make_unique<PostOffice>(*run.settings, *run.keys, run.log, max_retired_names * run.settings->threads,
                                     [this](std::uint64_t serial) { run_->tell_coordinator({.serial = serial}); });
  if (post_office_) run.note_move = [this](const MoveNote& note) { post_office_->note_move(note); };
}

Inheritance SlowWork::read_inheritance() {
  const auto& settings = *run_->settings;
  Inheritance left;
  if (post_office_) {
    left.retired_names = post_office_->retired_names();
    left.moved_rooms = post_office_->take_moved_rooms();
  }
  if (!settings.game.saves || settings.options.data_dir.empty()) return left;

  const auto now = Moment::now();
  auto& checkpoints = *post_office_->checkpoints();
  keeper_.set_aside_ended(checkpoints.read_ended_sleepers(now), now.time);
  keeper_.set_aside_moved(left.moved_rooms, now.time);
  left.sleeping_rooms = images_.list(ImageKind::sleeping);
  if (!settings.recovers()) return left;

  const auto note = std::filesystem::path{settings.options.data_dir} / "crash-note";
  const auto crash = std::filesystem::exists(note) ? CrashNote::decode(read_whole_file(note)) : std::nullopt;
  left.crashing_rooms = checkpoints.count_crash(crash, now);
  for (const auto& stored : checkpoints.read_running(now))
    left.running_rooms.push_back(plan_recovery(settings, stored, now.unix_seconds()));
  left.ticket_secret = checkpoints.ticket_secret(now);
  crash_note_.emplace(note);
  return left;
}

void SlowWork::write_log() {
  const auto address_of = [this](const Route& route) { return run_->handshake_socket().text_of(route); };
  run_->repeat(poll_interval, [&] {
    run_->handshake_notes.write_to(run_->log, address_of, Clock::now());
    for (auto& ticks : run_->ticks) ticks.queues().notes().write_to(run_->log, address_of, Clock::now());
    for (const auto& entry : run_->later_entries.take_all()) run_->write_log(entry);
    run_->log.summarise(Clock::now());
  });
}

MatchTracker::Listeners SlowWork::match_listeners() {
  MatchTracker::Listeners listeners;
  listeners.posted = [this](MatchPost post) {
    if (post_office_) post_office_->post(post);
    Announcement announcement{std::move(post)};
    if (run_->settings->options.on_post && !announcements_.push(announcement, max_posts_for_hook))
      run_->log_later({LogLevel::error, "a post was dropped, as its hook is too far behind"});
  };
  // No room opens while many of these are waiting, so they need no other limit.
  listeners.finished = [this](ClosedRoom room) {
    Announcement announcement{std::move(room)};
    ++rooms_to_announce_;
    static_cast<void>(announcements_.push(announcement, SIZE_MAX));
  };
  if (!post_office_) return listeners;
  listeners.logged = [this](CheckpointWrite write) {
    post_office_->checkpoints()->add(std::move(write), Clock::now());
  };
  listeners.left = [this](MatchEnd end) { post_office_->note_leaving(std::move(end)); };
  listeners.closed = [this](const ClosedRoom& room, MatchEnd end) { post_office_->store_result(room, std::move(end)); };
  listeners.settled = [this](const ClosedRoom& room) { post_office_->send_result(room); };
  return listeners;
}

void SlowWork::track_matches() {
  MatchTracker tracker{run_->work.jobs, match_listeners()};
  const auto begin_batch = [this] {
    return post_office_ ? post_office_->begin_batch() : std::unique_lock<std::mutex>{};
  };
  const auto follow = [&] {
    for (auto& ticks : run_->ticks) {
      while (auto match = ticks.queues().next_match()) tracker.add(std::move(*match));
    }
    const auto batch = begin_batch();
    tracker.follow(Clock::now());
    has_matches_ = !tracker.empty();
    late_recordings_ = tracker.late_recordings();
    run_->work.hooks_waiting = tracker.waiting() + rooms_to_announce_;
  };
  for (bool last_look = false; !last_look; follow()) {
    run_->work.room_closed.wait_for(poll_interval);
    last_look = run_->ticks_ended();
  }

  auto last_batch = begin_batch();
  tracker.close_abandoned([this](TrackedMatch& match) { return describe_abandoned(match); }, Clock::now());
  last_batch = {};
  for (; !tracker.empty() && Clock::now() < run_->orders.wind_down_deadline.load(); follow())
    std::this_thread::sleep_for(poll_interval / 10);
  const auto unfinished_jobs = tracker.finish_all();

  run_->work.jobs.close();
  announcements_.close();
  if (post_office_) post_office_->close();
  if (unfinished_jobs > 0)
    run_->write_log({LogLevel::error,
                     "jobs had not ended when the server stopped",
                     {{"count", static_cast<double>(unfinished_jobs)}}});
}

// Its thread is stuck, in this room's game or in another's, or the room was between two threads.
ClosedRoom SlowWork::describe_abandoned(TrackedMatch& match) const {
  ClosedRoom closed{.room = match.room,
                    .reason = Reason::server_stopped,
                    .match_id = match.id,
                    .private_result = match.seize_private_result()};
  for (const auto& ticks : run_->ticks) {
    const auto status = ticks.status();
    const auto& rooms = status.shard.rooms;
    const auto line = std::ranges::find(rooms, match.room, [](const auto& one) { return one.name.view(); });
    if (status.room.view() == match.room) closed.reason = Reason::room_crashed;
    if (status.room.view() == match.room || line != rooms.end()) closed.error = ticks.describe();
    if (line == rooms.end()) continue;
    closed.ledger = line->ledger;
    closed.ledger.paused += std::exchange(closed.ledger.pending, 0);
  }
  return closed;
}

void SlowWork::call_hooks() {
  const HookRunner hooks{*run_->settings, run_->log};
  for (bool last_look = false; !last_look;) {
    last_look = announcements_.is_closed();
    const auto taken = announcements_.take_all(poll_interval);
    for (auto& ticks : run_->ticks) {
      while (const auto desync = ticks.queues().next_desync()) hooks.announce(*desync, Clock::now());
    }
    for (const auto& announcement : taken) {
      std::visit([&](const auto& news) { hooks.announce(news, Clock::now()); }, announcement);
      if (std::holds_alternative<ClosedRoom>(announcement)) --rooms_to_announce_;
    }
  }
}

void SlowWork::deliver_post() {
  post_office_->run();
  leave_data_folder();
}

void SlowWork::keep_images() {
  for (bool last_look = false; !last_look;) {
    run_->work.image_work.wait_for(std::chrono::seconds{1});
    last_look = run_->image_tasks.is_closed();
    const auto tasks = run_->image_tasks.take_all();
    std::vector<std::shared_ptr<RoomCapture>> captures;
    for (auto& ticks : run_->ticks) {
      while (auto capture = ticks.queues().next_image()) captures.push_back(std::move(*capture));
    }
    // A room that has moved may have one in each of two queues.
    std::ranges::stable_sort(captures, {}, [](const auto& capture) { return capture->image.setup.tick; });

    for (const auto& capture : captures) keeper_.store(*capture, Clock::now());
    for (const auto& task : tasks) keeper_.carry_out(task, Clock::now());
    keeper_.retry(Clock::now());
    image_status_.publish(keeper_.status());
    run_->work.unwritten_images = keeper_.status().unwritten;
  }
  keeper_.close(Clock::now());
  leave_data_folder();
}

void SlowWork::leave_data_folder() {
  if (--data_folder_users_ == 0) post_office_->free_folder();
}

void SlowWork::add_status(ServerStatus& status) const {
  status.images = image_status_.read();
  if (post_office_) status.outbox = post_office_->status();
  if (!writer_) return;
  const auto now = Clock::now();
  status.recordings = {writer_->whole(), writer_->stopped(), late_recordings_,
                       now - std::min(writing_since_.load(), now)};
}

void SlowWork::write_recordings() {
  run_->repeat(poll_interval, [this] {
    for (auto& ticks : run_->ticks) {
      while (auto recording = ticks.queues().next_recording()) writer_->add(std::move(*recording));
    }
    writing_since_ = Clock::now();
    writer_->pump();
    writing_since_ = TimePoint::max();
  });
}

void SlowWork::pack_states() {
  run_->repeat(packer_poll_interval, [this] {
    for (auto& ticks : run_->ticks) {
      while (const auto capture = ticks.queues().next_capture()) (*capture)->pack();
    }
  });
}

}  // namespace tactus
