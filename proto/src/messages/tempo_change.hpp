#pragma once

#include <bit>
#include <optional>

#include "tempo.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// Tells a client that does not simulate the game that this has paused, gone on, or changed its speed.

inline void write_tempo(ReliableSender& out, const Tempo& tempo) {
  const auto speed = std::bit_cast<std::uint64_t>(tempo.speed);
  std::array<std::uint8_t, 9> body{};
  BitWriter bits{body};
  bits.bits(tempo.paused ? 1 : 0, 8);
  bits.bits(speed >> 32U, 32);
  bits.bits(speed, 32);
  out.push(MessageType::tempo, {body});
}

[[nodiscard]] inline std::optional<Tempo> read_tempo(Bytes body) noexcept {
  BitReader in{body};
  const bool paused = in.bits(8) != 0;
  const auto high = in.bits(32);
  const auto speed = std::bit_cast<double>(high << 32U | in.bits(32));
  return in.ok() && is_game_speed(speed) ? std::optional{Tempo{paused, speed}} : std::nullopt;
}

}  // namespace tactus
