#pragma once

#include <vector>

#include <tactus/game.hpp>

namespace tactus {

// A whole `main`: serve, bots, demo, replay, check, token, keygen and health. `--game` picks among the games; the first
// is the default. Returns the exit code: 0 done, 1 failed, 2 misuse. Call it before starting any thread.
[[nodiscard]] int run(const std::vector<GameType>& games, int argc, const char* const* argv);

template <std::derived_from<Game> First, std::derived_from<Game>... Others>
[[nodiscard]] int run(int argc, const char* const* argv) {
  return run({GameType::of<First>(), GameType::of<Others>()...}, argc, argv);
}

}  // namespace tactus
