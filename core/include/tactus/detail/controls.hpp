#pragma once

#include <string>
#include <vector>

#include <tactus/fields.hpp>

// How a struct of controls maps to axes and buttons. Nothing here is for games to use.
namespace tactus::detail {

// Calls `on_axis(position, member, suffix, value)` and `on_button(position, member)`. A vector has an axis for each of
// its components.
template <class Controls, class OnAxis, class OnButton>
[[gnu::flatten]] void each_control(Controls& controls, OnAxis on_axis, OnButton on_button) {
  std::size_t axis = 0;
  std::size_t button = 0;
  const auto visit = [&]<Shape Form, class Value, class Detail>(std::size_t, Member<Form, Value, Detail> member) {
    if constexpr (Form == Shape::button) {
      on_button(button++, member);
    } else if constexpr (Form == Shape::vector) {
      on_axis(axis++, member, "_x", member.value.x);
      on_axis(axis++, member, "_y", member.value.y);
      if constexpr (HasZ<Value>) on_axis(axis++, member, "_z", member.value.z);
    } else {
      static_assert(Form == Shape::number || Form == Shape::whole, "a control is a number, a vector or a button");
      on_axis(axis++, member, "", member.value);
    }
  };
  each_member(Controls::fields(controls), visit);
}

// As a scalar or an integer, if it is a vector's component, an enumeration or a boolean.
[[nodiscard]] Field as_axis(Field field, std::string_view suffix);

// Throws std::invalid_argument unless the first one's axes and buttons are the first of the schema's, by name.
void require_controls(const Schema& declared, const Schema& schema);

}  // namespace tactus::detail
