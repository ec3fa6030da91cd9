#pragma once

#include <atomic>
#include <optional>

#include "coordinator/inheritance.hpp"
#include "outbox/match_tracker.hpp"
#include "recording/recording_writer.hpp"
#include "results/post_office.hpp"
#include "runtime/server_run.hpp"
#include "saves/image_folder.hpp"
#include "saves/image_keeper.hpp"

namespace tactus {

// Does what the tick threads leave in their queues. Each method is the whole life of one thread, so that no kind of
// work waits for another, and ends after the tick threads have.
class SlowWork {
 public:
  // The run must outlive it. Throws std::runtime_error if the folder for recordings or for data cannot be used.
  explicit SlowWork(ServerRun& run);

  // Before the threads begin.
  [[nodiscard]] Inheritance read_inheritance();
  // On each of them.
  void watch_for_crash() const noexcept {
    if (crash_note_) crash_note_->use_on_this_thread();
  }

  void write_log();
  void write_recordings();
  void pack_states();
  // The workers, the hooks and the post office end after this one.
  void track_matches();
  void call_hooks();
  void deliver_post();
  // It ends after the coordinator.
  void keep_images();

  // Null if there is none.
  [[nodiscard]] PostOffice* post_office() const noexcept { return post_office_.get(); }
  // Whether a room is open, or has closed and still has jobs running.
  [[nodiscard]] bool has_matches() const noexcept { return has_matches_; }
  void add_status(ServerStatus& status) const;

 private:
  using Announcement = std::variant<ClosedRoom, MatchPost>;

  [[nodiscard]] MatchTracker::Listeners match_listeners();
  [[nodiscard]] ClosedRoom describe_abandoned(TrackedMatch& match) const;

  void leave_data_folder();

  ServerRun* run_;
  std::optional<RecordingWriter> writer_;
  std::atomic<TimePoint> writing_since_ = TimePoint::max();
  std::unique_ptr<PostOffice> post_office_;
  ImageFolder images_;
  ImageKeeper keeper_{*run_->settings, images_, run_->log,
                      [this](ImageNews news) { run_->tell_coordinator(std::move(news)); }};
  std::optional<CrashNoteFile> crash_note_;
  TripleBuffer<ImageStatus> image_status_;
  std::atomic<int> data_folder_users_;  // the post office holds its lock, for the keeper too
  Mailbox<Announcement> announcements_;
  std::atomic<std::size_t> rooms_to_announce_ = 0;
  std::atomic<bool> has_matches_ = false;
  std::atomic<std::uint64_t> late_recordings_ = 0;
};

}  // namespace tactus
