#pragma once

#include <tactus/game.hpp>
#include <tactus/server_options.hpp>

#include "crypto/primitives.hpp"
#include "features/features.hpp"
#include "input/input_codec.hpp"
#include "message/message_table.hpp"
#include "snapshot/snapshot_format.hpp"

namespace tactus {

// Throws std::invalid_argument.
void check_keys(const std::vector<std::string>& keys);

// Whether each can be what WebOptions takes.
[[nodiscard]] bool is_web_url(const std::string& text);
[[nodiscard]] bool is_web_origin(const std::string& text);
[[nodiscard]] bool is_proxy_network(const std::string& text);

// A game and its server's options, checked, with what follows from them. It never changes, so all threads share it.
struct Settings {
  // Throws std::invalid_argument.
  Settings(GameType game_type, ServerOptions server_options);

  [[nodiscard]] bool is_open() const noexcept { return options.keys.empty(); }
  [[nodiscard]] bool is_lockstep() const noexcept { return options.mode == Mode::lockstep; }
  [[nodiscard]] bool takes_posts() const noexcept { return !options.post_url.empty() || options.on_post; }
  [[nodiscard]] bool has_chat() const noexcept { return game.filter_chat && options.chat_per_minute > 0; }
  [[nodiscard]] bool recovers() const noexcept { return options.recover && game.saves; }
  // That a client may send. One a tick is normal, and the rest is for bursts of commands and of acknowledgements.
  [[nodiscard]] double packets_per_second() const noexcept { return 2 * options.tick_rate.hertz() + 400; }
  // One tick thread's share.
  [[nodiscard]] std::size_t max_rooms_of(std::size_t thread) const noexcept {
    return (options.max_rooms + threads - 1 - thread) / threads;
  }

  GameType game;
  ServerOptions options;
  std::size_t threads;
  GameOptions game_options;
  Features room_features;    // that every room's frames and saved states use
  Features client_features;  // that a client is refused without
  Duration slot;
  Rate send_rate;
  SnapshotFormat snapshot_format;              // of the fields for everybody
  std::optional<SnapshotFormat> owner_format;  // if the schema has others
  MessageTable commands;
  InputFormat input_format;
  Cipher cipher = fastest_cipher();  // for the clients that would rather have it too
  // Only the harness starts these anywhere but at zero.
  std::int64_t first_tick = 0;
  std::int64_t first_sequence = 0;
  // Of players times records.
  std::size_t least_crowd = std::size_t{1} << 17U;
};

}  // namespace tactus
