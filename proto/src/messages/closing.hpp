#pragma once

#include <chrono>
#include <optional>

#include "transport/counter_message.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// The server drains, and closes the room after this long at the latest.

inline void write_closing(ReliableSender& out, Duration time_left) {
  out.push(MessageType::closing, {encode_counter(time_left / std::chrono::milliseconds{1})});
}

[[nodiscard]] inline std::optional<Duration> read_closing(Bytes body) noexcept {
  BitReader in{body};
  const Duration time_left = std::chrono::milliseconds{in.bits(32)};
  return in.ok() ? std::optional{time_left} : std::nullopt;
}

}  // namespace tactus
