#pragma once

#include <filesystem>
#include <optional>

#include "input/frame_codec.hpp"
#include "messages/goodbye.hpp"
#include "messages/seating.hpp"
#include "recording/recording_format.hpp"
#include "sim/simulation.hpp"

namespace tactus {

// Throws std::runtime_error, naming the file.
[[nodiscard]] Buffer read_whole_file(const std::filesystem::path& path);

// Both throw std::runtime_error. The first takes the match's setup from a file's first block, and the second finds the
// game for that.
[[nodiscard]] Seating read_setup(const BlockList& list, const FileFormat& format);
[[nodiscard]] const GameType& pick_game(const std::vector<GameType>& games, const Seating& setup,
                                        const FileFormat& format);

class GameThrew : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Runs a recording through its game again, verifying each checksum on the way. Every method throws
// std::runtime_error for damage, with the offset, and for a game that does not do what was recorded, with the tick.
class Replayer {
 public:
  // Picks the recording's game from among these.
  Replayer(Buffer file, const std::vector<GameType>& games);
  Replayer(const Replayer&) = delete;
  Replayer& operator=(const Replayer&) = delete;
  ~Replayer() = default;

  // Runs the next frame. False at the end.
  bool step();
  // Runs all that is left, and also holds the saved states and the ending to what the game does.
  void verify();
  // After that, for a room that crashed: runs the step that never finished, if the file has it, and publishes. It
  // returns only if the game no longer throws, and the match had not ended.
  void repeat_crash();
  // Goes to the latest saved state that is not after the tick, unless stepping from here gets there sooner.
  void approach(std::int64_t tick);

  [[nodiscard]] const Seating& setup() const noexcept { return setup_; }
  [[nodiscard]] const Simulation& simulation() const noexcept { return *simulation_; }
  [[nodiscard]] Buffer save() { return simulation_->save(); }
  [[nodiscard]] std::int64_t last_tick() const noexcept { return last_tick_; }
  // In ticks: more than 1 if the server merged its catch-up.
  [[nodiscard]] std::int64_t longest_step() const noexcept { return longest_step_; }
  // Of the state as it is now.
  [[nodiscard]] std::uint64_t hash() const noexcept { return digest_.whole; }
  // None if the recording stops short of its room's end.
  [[nodiscard]] const std::optional<Goodbye>& ending() const noexcept { return ending_; }
  [[nodiscard]] std::optional<std::size_t> cut_at() const noexcept { return list_.cut_at; }

 private:
  // That of a room which opened from an image; or null.
  [[nodiscard]] const Block* first_state() const noexcept;
  void survey();
  // Starts again from the match's beginning, or from a block with a saved state.
  void begin(const Block* state);
  // Reads the next frame of the open block, and returns its checksum.
  std::uint32_t read_frame();
  void run_frame();
  template <class Work>
  void naming_the_tick(Work work) const;
  void verify_state(const Block& block);
  [[nodiscard]] std::string describe_divergence();

  Buffer file_;
  BlockList list_;
  Seating setup_;
  GameType game_;
  InputFormat format_;
  FrameDecoder decoder_;
  std::int64_t last_tick_ = 0;
  std::int64_t longest_step_ = 1;
  std::optional<Goodbye> ending_;
  const Block* fatal_frame_ = nullptr;
  bool verifying_ = false;

  std::optional<Simulation> simulation_;
  Digest digest_;
  InputFrame frame_;
  std::size_t block_ = 0;
  BitReader frames_;  // what is left of that block
};

}  // namespace tactus
