#pragma once

#include "session/shard_context.hpp"

namespace tactus {

// The saves that one room has been asked for, until each is captured. One capture at a time is being written, and its
// memory is used again, so a save that is asked for meanwhile is of a later step.
class RoomSaver {
 public:
  // The setup must have its origin.
  explicit RoomSaver(Seating setup) : setup_{std::move(setup)} {}
  [[nodiscard]] const Seating& setup() const noexcept { return setup_; }

  // The game's are due at once. False if too many are waiting.
  [[nodiscard]] bool add_for_game(std::string_view name);
  // This one is due when the game has had that many messages. The router limits them.
  void add_for_backend(const RoomOrder& order, std::size_t after_messages) {
    waiting_.push_back({{FixedName{order.name}, order.serial}, after_messages});
  }
  [[nodiscard]] bool has_waiting() const noexcept { return !waiting_.empty(); }

  enum class Occasion : std::uint8_t { between_steps, closing, falling_asleep };

  // The image to fill in, with all but the tick of its setup; or null if none is wanted now.
  [[nodiscard]] RoomImage* begin(Occasion occasion, std::size_t given_messages);
  [[nodiscard]] const std::shared_ptr<RoomCapture>& latest() const noexcept { return capture_; }
  // Once it is filled in.
  void hand_over(ShardContext& context);

 private:
  static constexpr std::size_t max_waiting_for_game = 64;

  struct Waiting {
    RoomCapture::Save save;
    std::size_t after_messages = 0;
  };

  Seating setup_;
  std::vector<Waiting> waiting_;
  std::shared_ptr<RoomCapture> capture_;  // null before the first
};

}  // namespace tactus
