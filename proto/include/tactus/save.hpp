#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <tactus/game.hpp>

// Saving and loading a game outside any room: for tests, editors and tools. The bytes are those of a server's saves.
namespace tactus {

template <class Rules>
struct LoadedGame {
  std::unique_ptr<Rules> game;
  RoomSetup setup;  // that it was made from
};

namespace detail {

[[nodiscard]] std::string save_game(const GameType& type, const Game& game, const RoomSetup& setup);
[[nodiscard]] LoadedGame<Game> load_game(const GameType& type, std::string_view saved);

}  // namespace detail

// `setup` is what the game was made from. A room that opens from this save begins at tick 0, with no seat taken.
// Throws std::invalid_argument if the game lacks `save` or `load`, or if the room's size is not from 1 to 1,000.
template <std::derived_from<Game> Rules>
[[nodiscard]] std::string save(const Rules& game, const RoomSetup& setup) {
  return detail::save_game(GameType::of<Rules>(), game, setup);
}

// Makes the game from the setup that was saved, and loads it. Any version of the game may have saved it, in a room or
// not. Throws std::runtime_error, naming what is wrong with the bytes, and lets the game's own exceptions through.
template <std::derived_from<Game> Rules>
[[nodiscard]] LoadedGame<Rules> load(std::string_view saved) {
  auto [game, setup] = detail::load_game(GameType::of<Rules>(), saved);
  return {std::unique_ptr<Rules>{static_cast<Rules*>(game.release())}, std::move(setup)};
}

}  // namespace tactus
