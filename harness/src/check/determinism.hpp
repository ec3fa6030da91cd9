#pragma once

#include <optional>
#include <string>

#include <tactus/game.hpp>

namespace tactus {

struct CheckOptions {
  RoomSetup setup;
  std::string player_claims;  // of every join
  std::int64_t ticks = 1200;
};

struct CheckFailure {
  std::int64_t tick = 0;
  std::string part;  // empty if only the published scene or the events differ
  std::string explanation;
};

// Plays the game with seeded bots, joins, leaves and backlogs. Then plays the same frames again: from the start, with
// the clock moved on and the heap shuffled; from several saved states; and with a rollback on every tick. It takes over
// a second of real time.
[[nodiscard]] std::optional<CheckFailure> check_determinism(const GameType& game, const CheckOptions& options);

}  // namespace tactus
