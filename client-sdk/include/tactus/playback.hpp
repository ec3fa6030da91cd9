#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include <tactus/client.hpp>

namespace tactus {

// Plays a recording by running its game again, on the caller's thread.
// Each method that is not noexcept throws std::runtime_error for a file that is damaged, with the offset, or for a
// game that no longer does what was recorded, with the tick. A file that was cut off plays to its last whole block.
class Playback {
 public:
  // The recording's game must be among these, in the same version.
  Playback(const std::filesystem::path& file, const std::vector<GameType>& games);
  Playback(Playback&& other) noexcept;
  Playback& operator=(Playback&& other) noexcept;
  ~Playback();

  // The match at this tick, or at the nearest that was recorded, with hidden entities too, and with a spectator's
  // events since the last frame. Going back, or over a second forward, is a seek: it starts from a saved state, and has
  // no events. The frame lasts until the next call.
  const Frame& frame(double tick);

  [[nodiscard]] std::int64_t first_tick() const noexcept;
  [[nodiscard]] std::int64_t last_tick() const noexcept;
  // Its mode is the recorded one. A recording of the first release does not say, and counts as lockstep.
  [[nodiscard]] const Match& match() const noexcept;
  // Its reason is none if the recording stops short of its room's end.
  [[nodiscard]] const Ending& ending() const noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tactus
