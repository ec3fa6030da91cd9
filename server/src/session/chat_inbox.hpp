#pragma once

#include <vector>

#include "messages/chat.hpp"
#include "settings/settings.hpp"
#include "telemetry/counters.hpp"
#include "util/token_bucket.hpp"

namespace tactus {

// Holds one room's chat to its rates, and keeps what passes until the room relays it.
class ChatInbox {
 public:
  ChatInbox(const Settings& settings, std::size_t room_size)
      : senders_(room_size, TokenBucket{per_second(settings), from_seconds((burst - 1) / per_second(settings))}) {
    waiting_.reserve(room_per_second + 1);
    bodies_.reserve(waiting_.capacity() * (max_chat_bytes + 8));
    message_.text.reserve(max_chat_bytes);
  }

  // False if the message is malformed. A player's rate goes with their seat's number, so a new join does not reset it.
  [[nodiscard]] bool offer(PlayerId from, Bytes body, TimePoint now, Counters& counters) {
    if (!read_chat(body, message_)) return false;
    auto& sender = senders_[from];
    if (!sender.has_token(now) || !room_.has_token(now) || waiting_.size() == waiting_.capacity()) {
      ++counters.chat[ChatOutcome::rate_limited];
      return true;
    }
    sender.take(now);
    room_.take(now);
    waiting_.push_back({from, bodies_.size(), body.size()});
    bodies_.insert(bodies_.end(), body.begin(), body.end());
    return true;
  }

  // Calls `take(message)` for each, in order. That may change the message.
  template <class Take>
  void drain(Take take) {
    for (const auto& [from, offset, size] : waiting_) {
      if (!read_chat(Bytes{bodies_}.subspan(offset, size), message_)) continue;
      message_.from = from;
      take(message_);
    }
    waiting_.clear();
    bodies_.clear();
  }

 private:
  static constexpr double burst = 5;
  // Each goes to every player, so a big room needs a limit of its own.
  static constexpr std::size_t room_per_second = 32;

  struct Waiting {
    PlayerId from = 0;
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  [[nodiscard]] static double per_second(const Settings& settings) noexcept {
    return static_cast<double>(settings.options.chat_per_minute) / 60;
  }

  std::vector<TokenBucket> senders_;
  TokenBucket room_{room_per_second};
  std::vector<Waiting> waiting_;
  Buffer bodies_;
  ChatMessage message_;
};

}  // namespace tactus
