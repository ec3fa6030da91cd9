#pragma once

#include <string>

#include <tactus/game.hpp>

namespace tactus {

// The source of a struct for each of the game's kinds, messages and other lists of fields, for the C# package.
[[nodiscard]] std::string csharp_types(const GameType& game);

}  // namespace tactus
