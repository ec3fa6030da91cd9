#pragma once

#include <optional>
#include <string_view>

#include "transport/counter_message.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// A command that the game is given no sooner than its tick, so that its sender can predict it, and in a later step than
// the presses before it.
struct TimedCommand {
  std::int64_t tick = 0;
  std::uint16_t presses = 0;  // how many its player had made before it, of all buttons; it wraps
  std::string_view data;
};

inline void write_timed_command(ReliableSender& out, const TimedCommand& command) {
  std::array<std::uint8_t, 2> presses{};
  BitWriter{presses}.bits(command.presses, 16);
  out.push(MessageType::timed_command, {encode_counter(command.tick), presses, as_bytes(command.data)});
}

[[nodiscard]] inline std::optional<TimedCommand> read_timed_command(Bytes body, std::int64_t near_tick) noexcept {
  BitReader in{body};
  const TimedCommand command{read_counter(in, near_tick), static_cast<std::uint16_t>(in.bits(16)), as_text(in.rest())};
  return in.ok() ? std::optional{command} : std::nullopt;
}

}  // namespace tactus
