#pragma once

#include <array>
#include <optional>

#include "transport/reliable_channel.hpp"

namespace tactus {

// Tells a client that the server has begun, or ceased, to hold back for the sake of its link.
inline void write_congestion(ReliableSender& out, bool congested) {
  const std::array body{static_cast<std::uint8_t>(congested)};
  out.push(MessageType::congestion, {body});
}

[[nodiscard]] inline std::optional<bool> read_congestion(Bytes body) noexcept {
  return body.empty() ? std::nullopt : std::optional{body.front() != 0};
}

}  // namespace tactus
