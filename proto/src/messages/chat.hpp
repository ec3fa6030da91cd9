#pragma once

#include <tactus/chat.hpp>

#include "transport/reliable_channel.hpp"

namespace tactus {

// It is the same in both directions. A server pays no heed to whom a client says it is from.
inline void write_chat(ReliableSender& out, const ChatMessage& message) {
  std::array<std::uint8_t, 5> head{};
  BitWriter bits{head};
  bits.bits(message.from, 16);
  bits.bits(message.to.value_or(spectators), 16);
  bits.bits(message.channel, 8);
  out.push(MessageType::chat, {head, as_bytes(message.text)});
}

// Keeps the memory of the message's text. False if it is malformed.
[[nodiscard]] inline bool read_chat(Bytes body, ChatMessage& message) {
  BitReader in{body};
  message.from = static_cast<PlayerId>(in.bits(16));
  const auto to = static_cast<PlayerId>(in.bits(16));
  message.to = to == spectators ? std::nullopt : std::optional{to};
  message.channel = static_cast<std::uint8_t>(in.bits(8));
  const auto text = as_text(in.rest());
  if (!in.ok() || text.size() > max_chat_bytes || text.find('\0') != std::string_view::npos) return false;
  message.text = text;
  return true;
}

}  // namespace tactus
