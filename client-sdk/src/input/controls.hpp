#pragma once

#include <cmath>

#include <tactus/input.hpp>

#include "input/input_codec.hpp"

namespace tactus {

// The two ticks whose scenes a frame was interpolated between. They are the same if there was no later one.
struct TickPair {
  std::int64_t from = 0;
  std::int64_t to = 0;
};

// A predicted entity, and the moment at which a frame showed it.
struct ShownAhead {
  std::uint32_t index = 0;
  double tick = 0;
};

// What a frame showed.
struct Picture {
  double tick = 0;
  TickPair between;
  std::size_t ahead_count = 0;
  std::array<ShownAhead, DrawnTicks::max_ahead> ahead{};
};

// The controls as the game last set them, with every press so far.
struct Controls {
  void set(const Input& given) noexcept {
    const auto pressed = given.buttons & ~input.buttons;
    for (std::size_t button = 0; button < max_buttons; ++button) {
      if (pressed[button]) ++presses[button];
    }
    input = given;
    for (std::size_t axis = 0; axis < max_axes; ++axis) {
      if (std::abs(given.axes[axis]) > std::abs(peaks[axis])) peaks[axis] = given.axes[axis];
    }
    if (pressed.none()) return;
    axes_at_press = given.axes;
    picture_at_press = picture;
  }

  // The state for a step. One that brings a press has the axes of that very moment.
  [[nodiscard]] InputState state(const InputFormat& format, bool with_press) const noexcept {
    auto state = format.quantise({with_press ? axes_at_press : input.axes, input.buttons}, presses);
    if (format.has_peak_axes()) state = format.with_peaks_of(state, format.quantise({peaks}, {}));
    return abandoned ? format.released(state) : state;
  }

  Input input;
  PressCounters presses{};
  std::array<double, max_axes> peaks{};  // the furthest from 0, since whoever takes the states last cleared them
  Picture picture;                       // the latest
  // The game has stopped calling, so what it last set is held no longer.
  bool abandoned = false;

  // As of the latest press.
  std::array<double, max_axes> axes_at_press{};
  Picture picture_at_press;
};

}  // namespace tactus
