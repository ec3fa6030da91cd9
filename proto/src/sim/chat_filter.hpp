#pragma once

#include <algorithm>
#include <vector>

#include <tactus/game.hpp>

#include "util/text.hpp"

namespace tactus {

// Has the game's `filter_chat` judge a message. The recipients come as all who are in the room, in order, and are left
// as those who are to get it, in order. Lets the game's exceptions through. The game is never asked about a player
// whom it does not know.
inline void filter_chat(const GameType& type, const Game& game, ChatMessage& message,
                        std::vector<PlayerId>& recipients) {
  const auto [to, channel, from] = std::tuple{message.to, message.channel, message.from};
  if (to && (to == spectators || !std::ranges::binary_search(recipients, *to))) return recipients.clear();
  if (to) std::erase_if(recipients, [&](PlayerId player) { return player != message.to && player != message.from; });
  type.filter_chat(game, message, recipients);

  std::tie(message.to, message.channel, message.from) = std::tuple{to, channel, from};
  message.text.resize(std::min(clip_text(message.text, max_chat_bytes).size(), message.text.find('\0')));
  std::ranges::sort(recipients);
  recipients.erase(std::unique(recipients.begin(), recipients.end()), recipients.end());
}

}  // namespace tactus
