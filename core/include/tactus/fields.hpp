#pragma once

#include <limits>

#include <tactus/detail/declaration.hpp>

// A game declares an entity, a message or its controls once, as a struct that lists its fields:
//
//   struct Ball {
//     static constexpr std::string_view name = "ball";
//     static auto fields(auto& self) {
//       return std::tuple{tactus::field::vector("position", self.position, -50, 50, 0.01),
//                         tactus::field::integer("bounces", self.bounces)};
//     }
//
//     tactus::Vector3 position;
//     std::uint8_t bounces = 0;
//   };
//
// Each function of `field` is that of Field with the same name, and does not compile for a member of the wrong type.
namespace tactus {

// A button among a game's controls, for a game that tells presses from holding.
struct ButtonState {
  static auto members(auto& self) { return std::tie(self.held, self.presses); }

  bool held = false;
  // As in PlayerInput. A client sets only `held`, and Tactus counts these.
  std::uint8_t presses = 0;
};

namespace field {

using detail::Shape;

template <detail::Fractional T>
[[nodiscard]] constexpr auto scalar(std::string_view name, T& value, double min, double max, double precision) {
  return detail::Member<Shape::number, T>{{name, Field::Type::scalar, min, max, precision}, value};
}

template <detail::Fractional T>
[[nodiscard]] constexpr auto real(std::string_view name, T& value) {
  return detail::Member<Shape::number, T>{{name, Field::Type::real}, value};
}

template <detail::Fractional T>
[[nodiscard]] constexpr auto angle(std::string_view name, T& value, std::uint32_t steps = 4096) {
  return detail::Member<Shape::number, T>{{.name = name, .type = Field::Type::angle, .size = steps}, value};
}

// Any struct with an x, a y, a z and a w.
template <detail::Quaternion T>
[[nodiscard]] constexpr auto rotation(std::string_view name, T& value, std::uint32_t bits = 12) {
  return detail::Member<Shape::rotation, T>{{.name = name, .type = Field::Type::rotation, .size = bits}, value};
}

// Any struct with an x and a y, and perhaps a z. Without a range, its components are reals.
template <detail::VectorOfTwoOrThree T>
[[nodiscard]] constexpr auto vector(std::string_view name, T& value, double min, double max, double precision) {
  const std::uint32_t size = detail::HasZ<T> ? 3 : 2;
  return detail::Member<Shape::vector, T>{{name, Field::Type::vector, min, max, precision, size}, value};
}
template <detail::VectorOfTwoOrThree T>
[[nodiscard]] constexpr auto vector(std::string_view name, T& value) {
  return vector(name, value, 0, 0, 0);
}

// Its range is at most that of its type. Without one it has all of that, and the type may have up to 32 bits.
template <detail::Integer T>
[[nodiscard]] constexpr auto integer(std::string_view name, T& value, std::int64_t min, std::int64_t max) {
  const auto low = std::max(static_cast<double>(min), static_cast<double>(std::numeric_limits<T>::min()));
  const auto high = std::min(static_cast<double>(max), static_cast<double>(std::numeric_limits<T>::max()));
  return detail::Member<Shape::whole, T>{{name, Field::Type::integer, low, high, 1}, value};
}
template <detail::Integer T>
[[nodiscard]] constexpr auto integer(std::string_view name, T& value) {
  static_assert(sizeof(T) <= 4, "an integer of 64 bits needs a range");
  return integer(name, value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
}

template <detail::Bool T>
[[nodiscard]] constexpr auto boolean(std::string_view name, T& value) {
  return detail::Member<Shape::whole, T>{{name, Field::Type::boolean}, value};
}

// An enum whose values count from 0, with a name for each.
template <detail::Enum T, std::convertible_to<std::string_view>... Names>
[[nodiscard]] constexpr auto enumeration(std::string_view name, T& value, const Names&... names) {
  using List = std::array<std::string_view, sizeof...(Names)>;
  return detail::Member<Shape::whole, T, List>{{name, Field::Type::enumeration}, value, {names...}};
}

// A std::string, or a std::string_view that lasts as long as what it was read from.
template <detail::String T>
[[nodiscard]] constexpr auto text(std::string_view name, T& value, std::uint32_t max_bytes) {
  return detail::Member<Shape::text, T>{{.name = name, .type = Field::Type::text, .size = max_bytes}, value};
}

// A std::string, or a std::vector of bytes.
template <detail::ByteSequence T>
[[nodiscard]] constexpr auto bytes(std::string_view name, T& value, std::uint32_t max_bytes) {
  return detail::Member<Shape::bytes, T>{{.name = name, .type = Field::Type::bytes, .size = max_bytes}, value};
}

template <detail::OptionalEntityId T>
[[nodiscard]] constexpr auto reference(std::string_view name, T& value) {
  return detail::Member<Shape::reference, T>{{name, Field::Type::reference}, value};
}

template <detail::OptionalEntityId T>
[[nodiscard]] constexpr auto parent(std::string_view name, T& value) {
  return detail::Member<Shape::reference, T>{{name, Field::Type::parent}, value};
}

// A std::vector, a std::array or the like. Either its elements list their fields, or a function says how to send one:
//
//   field::list("laps", self.laps, 10, [](auto& lap) { return field::real("seconds", lap); })
template <detail::Sequence T, class Describe>
[[nodiscard]] constexpr auto list(std::string_view name, T& value, std::uint32_t max_size, Describe element) {
  return detail::Member<Shape::list, T, Describe>{
      {.name = name, .type = Field::Type::list, .size = max_size}, value, element};
}
template <detail::Sequence T>
[[nodiscard]] constexpr auto list(std::string_view name, T& value, std::uint32_t max_size) {
  static_assert(detail::Declared<typename T::value_type>, "give the list a function that describes an element");
  return list(name, value, max_size, [](auto& element) { return T::value_type::fields(element); });
}

// Only among controls: a ButtonState, or a bool. A step reads that as true if the button was down at any time in it.
template <class T>
[[nodiscard]] constexpr auto button(std::string_view name, T& value) {
  static_assert(detail::Bool<T> || std::same_as<const T, const ButtonState>, "a button is a bool or a ButtonState");
  return detail::Member<Shape::button, T>{{name, Field::Type::boolean}, value};
}

}  // namespace field

// For a schema's `kinds`, `commands` and `events`. Each struct has a static `name`.
template <detail::Named... Structs>
[[nodiscard]] std::vector<Kind> kinds_of() {
  return {detail::declaration<Structs>()...};
}

// For its `room` and `player`.
template <detail::Declared Struct>
[[nodiscard]] std::vector<Field> fields_of() {
  return detail::declaration<Struct>().fields;
}

}  // namespace tactus
