#pragma once

#include <string>
#include <vector>

#include <tactus/input.hpp>
#include <tactus/message.hpp>
#include <tactus/random.hpp>
#include <tactus/scene.hpp>

namespace tactus {

// One decision of a game's own bot. `tactus bots`, the harness and `tactus check` all play through it.
struct BotTurn {
  // As those of Client.
  template <detail::Declared Controls>
  void set_controls(const Controls& controls) {
    detail::require_controls(detail::declared_controls<Controls>(), scene.schema());
    input = Input::of(controls);
  }
  template <detail::TypedMessage T>
  void send(const T& command) {
    commands.push_back(to_bytes(command));
  }

  PlayerId player;
  const Scene& scene;  // as the bot last saw it, which may be empty
  Random& random;

  // What the bot does: the controls to hold, the commands to send, and how long until its next turn.
  Input input{};
  std::vector<std::string> commands{};
  double wait_seconds = 0.5;

  // Those that have reached the bot since its last turn, up to the first 256.
  std::span<const Event> events{};
};

}  // namespace tactus
