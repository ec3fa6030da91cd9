#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tactus/game.hpp>

#include "features/features.hpp"
#include "util/bytes.hpp"

namespace tactus {

// What a game was made from, besides the room's name and rate.
struct Origin {
  std::uint64_t seed = 0;
  std::size_t room_size = 0;
  GameOptions::Values options;
  std::string match;
};

// The server's first message to a player whom the game accepted. It is also the first block of a recording.
struct Seating {
  PlayerId player = 0;
  std::string room;
  std::int64_t tick = 0;
  Rate tick_rate{60};
  Rate send_rate{60};
  Schema schema;
  std::string game;
  std::string game_version;
  // For those who simulate: in lockstep, and in a recording.
  std::optional<Origin> origin;
  Features features;
  std::optional<Mode> recorded_mode;
  std::int64_t commands_had = 0;  // of a player who is back after a recovery
  bool has_chat = false;
};

[[nodiscard]] bool is_game_of(const GameType& game, const Seating& seating) noexcept;
// Whether a client that was given the first can carry on with the second, without its game noticing.
[[nodiscard]] bool is_same_seat(const Seating& first, const Seating& later) noexcept;
// The game that can simulate this match, or null.
[[nodiscard]] const GameType* find_simulator(const std::vector<GameType>& games, const Seating& seating) noexcept;
// The seating must have an origin. Throws std::invalid_argument if the game does not take its options.
[[nodiscard]] RoomSetup room_setup(const GameType& game, const Seating& seating);

// A recording of the first release does not say, and counts as lockstep.
[[nodiscard]] Mode mode_of(const Seating& seating) noexcept;

// The longest seating that a client must take: a schema beyond it is refused when the server starts.
inline constexpr std::size_t max_seating_bytes = std::size_t{256} << 10U;

[[nodiscard]] Buffer encode(const Seating& seating);
[[nodiscard]] std::optional<Seating> decode_seating(Bytes bytes);

}  // namespace tactus
