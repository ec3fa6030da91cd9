#pragma once

#include <functional>

#include "recording/room_image.hpp"

namespace tactus {

// Frames that decode without those before them.
struct FrameStretch {
  static auto members(auto& self) { return std::tie(self.tick, self.frames, self.digest); }

  std::int64_t tick = 0;  // that they follow
  Buffer frames;
  std::uint64_t digest = 0;  // of the state that they lead to
};

// A room's image, and the input frames that were logged after it. Its file is the image's, with more blocks.
struct Checkpoint {
  struct Message {
    std::string id;
    std::string data;
  };

  RoomImage image;
  std::vector<FrameStretch> stretches;
  RoomImage latest;               // as it was after them, but without a state
  std::vector<Message> messages;  // that the backend sent in them
  // Of a room that crashed its process, up to the step that did. They may overlap the others, and have no digest.
  std::optional<FrameStretch> last_frames;
};

// `after` is the room when the frames had run, with the digest of its state.
void append_stretch(Buffer& file, std::int64_t tick, Bytes frames, const RoomImage& after);
void append_last_frames(Buffer& file, std::int64_t tick, Bytes frames);
// Throws std::runtime_error as decode_room_image does.
[[nodiscard]] Checkpoint decode_checkpoint(Bytes file);

// Whether this version of the game, with these features, can be given the checkpoint's frames.
[[nodiscard]] bool can_catch_up(const Checkpoint& checkpoint, const GameType& game, Features features) noexcept;

// Each is called with the tick of a step that is about to run. Both let the game's exceptions through.
using BeforeStep = std::function<void(std::int64_t)>;
// Whether the frames follow from the simulation's tick, and lead to their digest.
[[nodiscard]] bool run_stretch(Simulation& simulation, const Seating& setup, const FrameStretch& stretch,
                               const BeforeStep& before_step);
// Loads the image into a simulation that was just made, and runs the frames. Returns the tick at which its state was
// found to differ from the room's, if it did.
[[nodiscard]] std::optional<std::int64_t> catch_up(Simulation& simulation, const Checkpoint& checkpoint,
                                                   const BeforeStep& before_step);
// After that.
void run_last_frames(Simulation& simulation, const Checkpoint& checkpoint, const BeforeStep& before_step);

}  // namespace tactus
