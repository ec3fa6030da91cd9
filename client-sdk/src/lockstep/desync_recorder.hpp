#pragma once

#include <deque>
#include <filesystem>

#include "recording/desync_file.hpp"
#include "sim/simulation.hpp"

namespace tactus {

// For debugging. It keeps a client's recent states, so that it can write a desync to a file from its first tick.
class DesyncRecorder {
 public:
  // The seating must outlive it.
  DesyncRecorder(std::filesystem::path folder, const Seating& seating)
      : folder_{std::move(folder)}, seating_{&seating} {}

  // After each step.
  void keep(Simulation& simulation);
  // As a repair begins.
  void note_first_bad_tick(std::int64_t tick);
  // As it ends, with both at the same tick. Returns the file's path, or nothing if it cannot be written.
  [[nodiscard]] std::string write(Simulation& wrong, Simulation& repaired);

 private:
  struct Kept {
    std::int64_t tick;
    Buffer state;
  };

  std::filesystem::path folder_;
  const Seating* seating_;
  std::deque<Kept> recent_;
  std::size_t recent_bytes_ = 0;
  DesyncFile desync_;
};

}  // namespace tactus
