#pragma once

#include <map>
#include <mutex>

#include "crypto/primitives.hpp"
#include "outbox/match_tracker.hpp"
#include "platform/crash_note.hpp"
#include "recovery/stored_checkpoint.hpp"
#include "results/letter_queue.hpp"
#include "saves/image_keeper.hpp"

namespace tactus {

// The rooms' checkpoints in the data folder. They are written in the same transaction as the posts of their steps, and
// each is removed in that of its match's result. So a match has a checkpoint or a result, and never both.
class CheckpointStore {
 public:
  // `answer` is given the serials of a match's last messages, once its end is stored. The rest must outlive it.
  CheckpointStore(DataFolder& folder, ImageShelf& shelf, RateLimitedLog& log, std::function<void(std::uint64_t)> answer)
      : folder_{&folder}, shelf_{&shelf}, log_{&log}, answer_{std::move(answer)} {}

  // These two are for any thread, and do not wait for the disk. What waits for it is bounded, as each whole image
  // replaces all before it.
  void add(CheckpointWrite write, TimePoint now);
  // For how long the oldest has waited.
  [[nodiscard]] Duration lag(TimePoint now) const;

  // These are for the start, in this order.

  // Turns checkpoints into saves: those of matches that have ended, and with `all` the others too.
  void set_aside(bool all, Moment now);
  // Returns the rooms that have now crashed too often.
  [[nodiscard]] std::vector<std::string> count_crash(const std::optional<CrashNote>& crash, Moment now);
  [[nodiscard]] std::vector<StoredCheckpoint> read_running(Moment now);
  // The latest.
  [[nodiscard]] std::vector<EndedSleeper> read_ended_sleepers(Moment now);
  // The same at every start. Nothing if the folder has failed.
  [[nodiscard]] std::optional<Key> ticket_secret(Moment now);

  // These are for the post office's thread.

  // What has been added goes into the next transaction.
  void take_added();
  void end(MatchEnd end, Moment now);
  [[nodiscard]] LetterQueue::Rider as_rider();

 private:
  using Writes = std::map<std::string, CheckpointWrite>;

  static void merge(Writes& writes, CheckpointWrite write);
  void write_end(const MatchEnd& end);
  void write_waiting(Moment now);
  void on_written();
  [[nodiscard]] bool keep_as_save(const std::string& match_id, const std::string& room, Moment now);
  [[nodiscard]] Buffer join_pieces(const std::string& match_id);

  DataFolder* folder_;
  ImageShelf* shelf_;
  RateLimitedLog* log_;
  std::function<void(std::uint64_t)> answer_;
  Writes waiting_;
  std::vector<MatchEnd> ends_;  // one that still `keeps_checkpoint` could not be copied

  mutable std::mutex mutex_;  // for the rest
  Writes added_;
  TimePoint added_since_ = TimePoint::max();
  TimePoint waiting_since_ = TimePoint::max();
};

}  // namespace tactus
