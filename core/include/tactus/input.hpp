#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include <tactus/detail/controls.hpp>
#include <tactus/limits.hpp>
#include <tactus/time.hpp>

namespace tactus {

// A seat in a room, from 0 up to the room size. It is given out again after its player has left.
using PlayerId = std::uint16_t;
// Stands for all who watch without a seat, wherever a player is shown an entity or sent an event.
inline constexpr PlayerId spectators = UINT16_MAX;

// The controls as they are held now, in the order of the schema's axes and buttons.
struct Input {
  // From a struct of controls, which is not checked against any schema.
  template <detail::Declared Controls>
  [[nodiscard]] static Input of(const Controls& controls);

  std::array<double, max_axes> axes{};
  std::bitset<max_buttons> buttons;
};

// One player's controls for one step.
struct PlayerInput {
  // As the struct of controls that the schema was made from.
  template <detail::Declared Controls>
  [[nodiscard]] Controls read() const;

  PlayerId player = 0;
  // After 250 ms without news, scalars return to 0 and buttons are released. Angles and integers stay.
  std::array<double, max_axes> axes{};
  std::bitset<max_buttons> held;
  // How often each button went down since the previous step. No press is missed or repeated, however short or late.
  std::array<std::uint8_t, max_buttons> presses{};
  // How long before this tick the game time on the player's screen was, at most the schema's max_rewind. It is exact in
  // a step with a press, whose axes are then also those of the press, and otherwise within about a tick.
  Duration view_lag{};
};

// For a schema's `axes`. A vector called "move" becomes the scalars "move_x" and "move_y", and an enumeration or a
// boolean becomes an integer.
template <detail::Declared Controls>
[[nodiscard]] std::vector<Field> axes_of() {
  std::vector<Field> axes;
  Controls blank{};
  const auto add = [&](std::size_t, const auto& member, std::string_view suffix, auto&) {
    axes.push_back(detail::as_axis(detail::describe_member(member), suffix));
  };
  static_cast<void>(detail::listed_fields(blank));
  detail::each_control(blank, add, [](auto&&...) {});
  return axes;
}

// For its `buttons`.
template <detail::Declared Controls>
[[nodiscard]] std::vector<std::string> buttons_of() {
  std::vector<std::string> buttons;
  Controls blank{};
  const auto add = [&](std::size_t, const auto& member) { buttons.emplace_back(member.sketch.name); };
  const auto skip = [](auto&&...) {};
  detail::each_control(blank, skip, add);
  return buttons;
}

namespace detail {

template <Declared Controls>
[[nodiscard]] const Schema& declared_controls() {
  static const Schema declared{.axes = axes_of<Controls>(), .buttons = buttons_of<Controls>()};
  return declared;
}

}  // namespace detail

template <detail::Declared Controls>
Input Input::of(const Controls& controls) {
  Input input;
  const auto set_axis = [&](std::size_t axis, const auto&, auto, auto value) {
    input.axes.at(axis) = detail::as_double(value);
  };
  detail::each_control(controls, set_axis, [&](std::size_t button, const auto& member) {
    input.buttons.set(button, ButtonState{member.value}.held);
  });
  return input;
}

template <detail::Declared Controls>
Controls PlayerInput::read() const {
  Controls controls{};
  const auto read_axis = [&]<class Value>(std::size_t axis, const auto&, auto, Value& value) {
    using Number = std::conditional_t<detail::Fractional<Value>, double, std::int64_t>;
    detail::assign(value, static_cast<Number>(axes.at(axis)));
  };
  detail::each_control(controls, read_axis, [&](std::size_t button, const auto& member) {
    if constexpr (std::same_as<decltype(member.value), bool&>) {
      member.value = presses.at(button) > 0 || held[button];
    } else {
      member.value = {held.test(button), presses.at(button)};
    }
  });
  return controls;
}

}  // namespace tactus
