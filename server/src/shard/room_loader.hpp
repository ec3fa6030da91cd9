#pragma once

#include "room/room_beginning.hpp"
#include "session/shard_context.hpp"

namespace tactus {

// Makes a room's game from an image. Its methods throw whatever keeps the game from loading it.
class RoomLoader {
 public:
  // The room has this name, whatever the image's is. All that it is given must outlive it.
  RoomLoader(ShardContext& context, Profiler& profiler, const RoomImage& image, const std::string& room);

  [[nodiscard]] RoomBeginning load(RoomBeginning::Kind kind) const;
  // Runs the checkpoint's frames too, unless they do not lead to the state that they once did.
  [[nodiscard]] RoomBeginning recover(const Checkpoint& checkpoint);

  // The parts of that, for an image that this very version of the game wrote.
  [[nodiscard]] Simulation copy() const;
  // Returns why the frames do not lead to the state that they once did, or nothing. It does not throw.
  [[nodiscard]] std::string follow(Simulation& simulation, const FrameStretch& frames) const;
  [[nodiscard]] RoomBeginning begin(Simulation simulation, RoomBeginning::Kind kind, const RoomImage& image) const;

  [[nodiscard]] const RoomSetup& setup() const noexcept { return setup_; }
  // After `recover`. Empty if the frames were run.
  [[nodiscard]] const std::string& why_not_caught_up() const noexcept { return why_not_caught_up_; }

 private:
  [[nodiscard]] Simulation make_game() const;

  ShardContext* context_;
  Profiler* profiler_;
  const RoomImage* image_;
  RoomSetup setup_;
  std::string why_not_caught_up_;
};

}  // namespace tactus
