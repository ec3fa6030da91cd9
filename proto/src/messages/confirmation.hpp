#pragma once

#include <optional>

#include "transport/counter_message.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// How many of a player's commands the game has been given in all.

inline void write_confirmation(ReliableSender& out, std::int64_t count) {
  out.push(MessageType::confirmation, {encode_counter(count)});
}

[[nodiscard]] inline std::optional<std::int64_t> read_confirmation(Bytes body, std::int64_t near_count) noexcept {
  return decode_counter(body, near_count);
}

}  // namespace tactus
