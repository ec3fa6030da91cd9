#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <tactus/game_options.hpp>
#include <tactus/scene.hpp>
#include <tactus/schema.hpp>
#include <tactus/tick.hpp>
#include <tactus/time.hpp>

namespace tactus {

// What a match begins with.
struct RoomSetup {
  std::string room;
  std::uint64_t seed = 0;
  Rate rate{60};
  std::size_t room_size = 0;
  GameOptions options;
  std::string match;  // the first token's `match` claim as JSON, or empty
};

// The rules of one match. Every call comes from the room's tick thread; an exception closes that room alone.
class Game {
 public:
  Game() = default;
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  virtual ~Game() = default;

  // Advances the match. It reads nothing but the tick and its own state.
  virtual void step(Tick& tick) = 0;

  // Fills an empty scene with all that exists now. Tactus works out what changed.
  virtual void publish(Scene& scene) const = 0;

  // Offers spare time before the next deadline, at most once a step. Work done here must not change the simulation.
  virtual void idle(Duration /*available*/) {}
};

// All that Tactus needs to know of a game class.
struct GameType {
  // Reads the class's static members: `schema()`, and if it has them `name`, `version` and `options()`.
  template <std::derived_from<Game> Rules>
  [[nodiscard]] static GameType of() {
    GameType type;
    type.schema = Rules::schema();
    type.create = [](const RoomSetup& setup) { return std::make_unique<Rules>(setup); };
    if constexpr (requires { Rules::name; }) type.name = Rules::name;
    if constexpr (requires { Rules::version; }) type.version = Rules::version;
    if constexpr (requires { Rules::options(); }) type.options = Rules::options();
    return type;
  }

  std::string name = "game";
  std::string version = "1";
  Schema schema;
  std::vector<GameOption> options;
  std::function<std::unique_ptr<Game>(const RoomSetup&)> create;
};

}  // namespace tactus
