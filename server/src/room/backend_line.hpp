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
  // Answers those messages, unless they must be logged first, and passes on what the step had for the backend.
  void after_step(const InputFrame& frame, const StepOutput& output, ShardContext& context);

  // Answers those that the data folder now holds, with all the steps up to the tick.
  void answer_through(std::int64_t tick, ShardContext& context);
  // As the room closes. The rest are answered once its end has been stored.
  void leave_to(RoomReport& report, ShardContext& context);

  // The room has come to this server.
  void post_move(std::string_view address, std::int64_t tick) {
    if (match_->posts)
      static_cast<void>(match_->posts->waiting.push({++posts_made_, tick, std::string{address}, true}));
  }

  void write_to(RoomImage& image, bool with_messages) const;
  // A save begins a new match, so it does not go on with its posts and its private result.
  void restore(const RoomImage& image, bool is_same_match);
  [[nodiscard]] bool has_undone_messages() const noexcept {
    return !messages_.empty() && messages_.front().serial == 0;
  }
  // For one that was answered, and whose step a recovery has undone.
  void add_again(const Checkpoint::Message& message) {
    messages_.push_back(
        {0, message.id, message.data, {MessageMark::hash_of(message.id), MessageMark::hash_of(message.data)}});
  }

 private:
  struct WaitingMessage {
    std::uint64_t serial = 0;
    std::string id;
    std::string data;
    MessageMark mark;
  };

  struct Unanswered {
    std::int64_t tick = 0;
    std::uint64_t serial = 0;
  };

  [[nodiscard]] bool post(std::string_view data, std::int64_t tick);

  TrackedMatch* match_;
  Ring<WaitingMessage> messages_{1};
  Ring<Unanswered> unanswered_{1};
  std::int64_t posts_made_ = 0;
  std::size_t given_ = 0;
  Ring<MessageMark> marks_{1};  // of the latest that the game has had
};

}  // namespace tactus
