#pragma once

#include <string>
#include <vector>

#include <tactus/input.hpp>
#include <tactus/random.hpp>
#include <tactus/scene.hpp>

namespace tactus {

// One decision of a game's own bot. `tactus bots`, the harness and `tactus check` all play through it.
struct BotTurn {
  PlayerId player;
  const Scene& scene;  // as the bot last saw it, which may be empty
  Random& random;

  // What the bot does: the controls to hold, the commands to send, and how long until its next turn.
  Input input{};
  std::vector<std::string> commands{};
  double wait_seconds = 0.5;
};

}  // namespace tactus
