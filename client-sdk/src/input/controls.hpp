#pragma once

#include <tactus/input.hpp>

#include "input/input_codec.hpp"

namespace tactus {

// The controls as the game last set them, with every press so far.
struct Controls {
  void set(const Input& given) noexcept {
    const auto pressed = given.buttons & ~input.buttons;
    for (std::size_t button = 0; button < max_buttons; ++button) {
      if (pressed[button]) ++presses[button];
    }
    input = given;
    if (pressed.none()) return;
    axes_at_press = given.axes;
    view_tick_at_press = view_tick;
  }

  Input input;
  PressCounters presses{};
  double view_tick = 0;  // the render tick of the latest frame
  // The game has stopped calling, so what it last set is held no longer.
  bool abandoned = false;

  // As of the latest press.
  std::array<double, max_axes> axes_at_press{};
  double view_tick_at_press = 0;
};

}  // namespace tactus
