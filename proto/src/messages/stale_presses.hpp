#pragma once

#include <array>
#include <optional>

#include <tactus/limits.hpp>

#include "transport/reliable_channel.hpp"

namespace tactus {

// Presses of one button that were too old when their turn came, so that the game will never have them.
struct StalePresses {
  std::uint8_t button = 0;
  std::uint8_t count = 0;
};

inline void write_stale_presses(ReliableSender& out, const StalePresses& presses) {
  const std::array body{presses.button, presses.count};
  out.push(MessageType::stale_presses, {body});
}

[[nodiscard]] inline std::optional<StalePresses> read_stale_presses(Bytes body) noexcept {
  if (body.size() < 2 || body[0] >= max_buttons) return std::nullopt;
  return StalePresses{body[0], body[1]};
}

}  // namespace tactus
