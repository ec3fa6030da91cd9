#pragma once

#include <map>
#include <mutex>

#include "placement/moved_room.hpp"
#include "results/letter_queue.hpp"

namespace tactus {

// The rooms that have been handed over, in the data folder.
class MoveStore {
 public:
  // The folder must outlive it. `answer` is given each note's serial, once that is stored.
  MoveStore(DataFolder& folder, std::function<void(std::uint64_t)> answer)
      : folder_{&folder}, answer_{std::move(answer)} {}

  // For the start, before any checkpoint is read: ends theirs. Returns them all, oldest first.
  [[nodiscard]] std::vector<MovedRoom> read(Moment now);
  // For any thread. Only a room's latest note counts.
  void add(const MoveNote& note);

  // These are for the post office's thread, as a CheckpointStore's are.
  void take_added();
  [[nodiscard]] LetterQueue::Rider as_rider();

 private:
  void write(Moment now);

  DataFolder* folder_;
  std::function<void(std::uint64_t)> answer_;
  std::map<std::string, MoveNote> waiting_;

  std::mutex mutex_;  // for the rest
  std::map<std::string, MoveNote> added_;
};

}  // namespace tactus
