#pragma once

#include <vector>

#include <tactus/game.hpp>

namespace tactus {

// The games that a browser's module can predict and simulate. The CMake function tactus_add_web_client defines it.
[[nodiscard]] std::vector<GameType> web_games();

}  // namespace tactus
