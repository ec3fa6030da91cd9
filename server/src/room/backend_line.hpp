#pragma once

#include "input_frame.hpp"
#include "session/shard_context.hpp"
#include "step_output.hpp"

namespace tactus {

// What passes between one room's game and the backend: messages in, and posts and the private result out.
class BackendLine {
 public:
  explicit BackendLine(TrackedMatch& match) noexcept : match_{&match} {}

  // The router limits how many can wait.
  void add_message(RoomOrder order) {
    messages_.push_back({order.serial, std::move(order.name), std::move(order.data), order.mark});
  }
  // How many the game has had since the room opened.
  [[nodiscard]] std::size_t given_messages() const noexcept { return given_; }
  [[nodiscard]] std::size_t waiting_messages() const noexcept { return messages_.size(); }
  // Before a step. The messages borrow from here until `after_step`.
  void give_messages(InputFrame& frame) const;
  // Answers those messages, and passes on what the step had for the backend.
  void after_step(const InputFrame& frame, const StepOutput& output, ShardContext& context);

  void write_to(RoomImage& image) const;
  // A save begins a new match, so only one that wakes goes on with its posts and its private result.
  void restore(const RoomImage& image);

 private:
  struct WaitingMessage {
    std::uint64_t serial = 0;
    std::string id;
    std::string data;
    MessageMark mark;
  };

  [[nodiscard]] bool post(std::string_view data, std::int64_t tick);

  TrackedMatch* match_;
  Ring<WaitingMessage> messages_{1};
  std::int64_t posts_made_ = 0;
  std::size_t given_ = 0;
  Ring<MessageMark> marks_{1};  // of the latest that the game has had
};

}  // namespace tactus
