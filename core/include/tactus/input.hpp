#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include <tactus/limits.hpp>

namespace tactus {

// A seat in a room, from 0 up to the room size. It is given out again after its player has left.
using PlayerId = std::uint16_t;

// The controls as they are held now, in the order of the schema's axes and buttons.
struct Input {
  std::array<double, max_axes> axes{};
  std::bitset<max_buttons> buttons;
};

// One player's controls for one step.
struct PlayerInput {
  PlayerId player = 0;
  // After 250 ms without news, scalars return to 0 and buttons are released. Angles and integers stay.
  std::array<double, max_axes> axes{};
  std::bitset<max_buttons> held;
  // How often each button went down since the previous step. No press is missed or repeated, however short or late.
  std::array<std::uint8_t, max_buttons> presses{};
};

}  // namespace tactus
