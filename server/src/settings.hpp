#pragma once

#include <tactus/game.hpp>
#include <tactus/server_options.hpp>

#include "input_codec.hpp"
#include "snapshot_format.hpp"

namespace tactus {

// A game and its server's options, checked, with what follows from them. It never changes, so all threads share it.
struct Settings {
  // Throws std::invalid_argument.
  Settings(GameType game_type, ServerOptions server_options);

  [[nodiscard]] bool is_open() const noexcept { return options.keys.empty(); }
  [[nodiscard]] bool is_lockstep() const noexcept { return options.mode == Mode::lockstep; }
  void log(LogLevel level, std::string_view line) const;

  GameType game;
  ServerOptions options;
  GameOptions game_options;
  Rate send_rate;
  SnapshotFormat snapshot_format;
  InputFormat input_format;
  // Only the harness starts these anywhere but at zero.
  std::int64_t first_tick = 0;
  std::int64_t first_sequence = 0;
};

}  // namespace tactus
