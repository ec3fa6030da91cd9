#pragma once

#include <optional>

#include "transport/counter_message.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// Tells a lockstep client that its checksum differs, and asks for its hashes from a tick on.

inline void write_desync(ReliableSender& out, std::int64_t first_tick) {
  out.push(MessageType::desync, {encode_counter(first_tick)});
}

[[nodiscard]] inline std::optional<std::int64_t> read_desync(Bytes body, std::int64_t near_tick) noexcept {
  return decode_counter(body, near_tick);
}

}  // namespace tactus
