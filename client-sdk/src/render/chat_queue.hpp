#pragma once

#include <span>
#include <vector>

#include <tactus/chat.hpp>

namespace tactus {

// Chat waits for no tick, but only for the next frame.
class ChatQueue {
 public:
  // For a game that draws no frames, the latest are lost.
  void add(ChatMessage message) {
    if (waiting_.size() < max_waiting) waiting_.push_back(std::move(message));
  }

  // They last until the next call.
  [[nodiscard]] std::span<const ChatMessage> take() noexcept {
    taken_.clear();
    taken_.swap(waiting_);
    return taken_;
  }

 private:
  static constexpr std::size_t max_waiting = 1024;

  std::vector<ChatMessage> waiting_;
  std::vector<ChatMessage> taken_;
};

}  // namespace tactus
