#pragma once

#include <functional>
#include <optional>

#include <tactus/input.hpp>
#include <tactus/schema.hpp>

#include "canvas.hpp"

namespace viewer {

// The keyboard and the mouse, as any game's input. WASD or the arrows work its first two scalar axes, the pointer its
// first angle, and the mouse buttons, space and the digits its buttons.
class Controls {
 public:
  // What was asked of the viewer itself.
  struct Requests {
    bool quit = false;
    bool toggle_pause = false;   // of a recording
    bool ask_for_pause = false;  // of a match
    int seeks = 0;               // forwards
    int zooms = 0;               // inwards
  };

  // Reads all waiting events. It calls `on_button` at each change of a button, so that no tap is too short to count.
  Requests poll(const std::function<void()>& on_button);

  // `origin` is the place on the screen that the pointer's angle is taken from.
  [[nodiscard]] tactus::Input input(const tactus::Schema& schema, Vector origin) const;

 private:
  std::bitset<tactus::max_buttons> buttons_;
};

}  // namespace viewer
