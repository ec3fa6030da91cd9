#pragma once

#include <vector>

#include <tactus/game.hpp>

namespace tactus::detail {

// The games that a C library or a browser's module can predict and simulate. The CMake functions tactus_add_c_library
// and tactus_add_web_client define it.
[[nodiscard]] std::vector<GameType> linked_games();

}  // namespace tactus::detail
