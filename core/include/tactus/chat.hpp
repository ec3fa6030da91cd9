#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <tactus/input.hpp>

namespace tactus {

// From one player to others. It passes the simulation by, so no step or recording has it.
struct ChatMessage {
  // Up to max_chat_bytes, without a zero byte. It is a player's own words: treat it as untrusted text.
  std::string text;
  // For one player. Without it, the message is for everybody in the room.
  std::optional<PlayerId> to{};
  // The game's own, to tell such things as team chat apart.
  std::uint8_t channel = 0;
  // The server sets it.
  PlayerId from = 0;

  bool operator==(const ChatMessage&) const = default;
};

}  // namespace tactus
