#pragma once

#include <vector>

#include <tactus/game.hpp>

namespace tactus::c {

// Those that were built into this library.
[[nodiscard]] const std::vector<GameType>& library_games();
// The same for a caller that can do nothing without one. Throws std::invalid_argument if there are none.
[[nodiscard]] const std::vector<GameType>& needed_games();

}  // namespace tactus::c
