#pragma once

#include <map>
#include <mutex>

#include "crypto/primitives.hpp"
#include "outbox/checkpoint_piece.hpp"
#include "platform/crash_note.hpp"
#include "recovery/stored_checkpoint.hpp"
#include "results/letter_queue.hpp"

namespace tactus {

// The rooms' checkpoints in the data folder. They are written in the same transactions as the posts of their steps, and
// each is removed in that of its match's result. So a match has a checkpoint or a result, and never both.
class CheckpointStore {
 public:
  // The folder must outlive it.
  explicit CheckpointStore(DataFolder& folder) : folder_{&folder} {}

  // These two are for any thread, and do not wait for the disk. What waits for it is bounded, as each whole image
  // replaces all before it.
  void add(CheckpointWrite write, TimePoint now);
  // For how long the oldest has waited.
  [[nodiscard]] Duration lag(TimePoint now) const;

  // The rest is for the post office's thread, or for before it begins.

  // Counts the crash against its room first, if there is a note of one.
  [[nodiscard]] std::vector<StoredCheckpoint> read_all(const std::optional<CrashNote>& crash, Moment now);
  // Empty if it cannot be read.
  [[nodiscard]] Buffer read_file(const std::string& match_id, Moment now);
  // The same at every start. Nothing if the folder has failed.
  [[nodiscard]] std::optional<Key> ticket_secret(Moment now);

  // Unless it has gone on past that tick.
  void remove(const std::string& match_id, std::int64_t last_tick = INT64_MAX);
  [[nodiscard]] LetterQueue::Rider writes();
  [[nodiscard]] LetterQueue::Rider removals();

 private:
  using Writes = std::map<std::string, CheckpointWrite>;

  static void merge(Writes& writes, CheckpointWrite write);
  void take_added();
  void write_waiting(Moment now);
  void count_crash(const CrashNote& crash);
  [[nodiscard]] Buffer join_pieces(const std::string& match_id);

  DataFolder* folder_;
  Writes waiting_;
  std::map<std::string, std::int64_t> to_remove_;

  mutable std::mutex mutex_;  // for the rest
  Writes added_;
  TimePoint added_since_ = TimePoint::max();
  TimePoint waiting_since_ = TimePoint::max();
};

}  // namespace tactus
