#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/time.hpp>

namespace tactus {

// One replicated value. Its type decides how it is quantised and how clients interpolate it.
struct Field {
  enum class Type : std::uint8_t {
    scalar,
    angle,
    rotation,
    integer,
    text,
    // A client of the first release cannot play a game with these.
    real,
    vector,
    boolean,
    enumeration,
    reference,
    parent,
    bytes,
    list,
  };

  // A number rounded to a multiple of the precision, with at most 2^32 values. Interpolated in a line.
  [[nodiscard]] static Field scalar(std::string name, double min, double max, double precision);
  // Radians, read back from 0 to 2π. Interpolated the short way round.
  [[nodiscard]] static Field angle(std::string name, std::uint32_t steps = 4096);
  // A unit quaternion, with 4 to 24 bits a component. Interpolated the short way round.
  [[nodiscard]] static Field rotation(std::string name, std::uint32_t bits = 12);
  // An exact number with at most 2^32 values. Changes on its tick.
  [[nodiscard]] static Field integer(std::string name, std::int64_t min, std::int64_t max);
  // UTF-8 without a zero byte, cut to fit. Changes on its tick.
  [[nodiscard]] static Field text(std::string name, std::uint32_t max_bytes);
  // A number with no stated range, sent as a float of 32 bits. Interpolated in a line.
  [[nodiscard]] static Field real(std::string name);
  // Two or three scalars with one range, or without a range as many reals.
  [[nodiscard]] static Field vector2(std::string name, double min, double max, double precision);
  [[nodiscard]] static Field vector3(std::string name, double min, double max, double precision);
  [[nodiscard]] static Field vector2(std::string name);
  [[nodiscard]] static Field vector3(std::string name);

  // Each of these changes on its tick.

  // Read and set as the numbers 0 and 1.
  [[nodiscard]] static Field boolean(std::string name);
  // Read and set as the position of one of the names.
  [[nodiscard]] static Field enumeration(std::string name, std::vector<std::string> names);
  // An entity's id, or none.
  [[nodiscard]] static Field reference(std::string name);
  // A reference to the entity that this one is placed from, and is hidden with. A kind has at most one.
  [[nodiscard]] static Field parent(std::string name);
  // Read and set as a text is, but they may hold zeros, and are never cut.
  [[nodiscard]] static Field bytes(std::string name, std::uint32_t max_bytes);
  // Up to so many elements, each with these fields. Only the values that have changed are sent.
  [[nodiscard]] static Field list(std::string name, std::uint32_t max_size, std::vector<Field> element);

  // Each gives a changed copy.

  // For an entity's field or a player's. It is blank for everybody else, and in snapshot mode is not sent to them.
  [[nodiscard]] Field owner_only() const;
  // It changes on its tick, and is not interpolated.
  [[nodiscard]] Field stepped() const;
  // It is interpolated along a curve that has the slope of this other field, which is in its units a second.
  [[nodiscard]] Field curved_by(std::string velocity_field) const;

  std::string name;
  Type type = Type::scalar;
  double min = 0;
  double max = 0;
  double precision = 0;
  std::uint32_t size = 0;  // an angle's steps, a rotation's bits, a vector's components, or the most bytes or elements
  bool is_owner_only = false;
  bool is_stepped = false;
  std::string velocity{};
  std::vector<std::string> names{};  // an enumeration's
  std::vector<Field> element{};      // a list's

  bool operator==(const Field&) const = default;
};

// Of entity, of command or of event.
struct Kind {
  std::string name;
  std::vector<Field> fields;

  bool operator==(const Kind&) const = default;
};

// What a game takes in and shows. Fill it from structs, as tactus/fields.hpp shows, or by hand. Code then refers to
// each entry by its position.
struct Schema {
  std::vector<Field> axes;  // scalars, angles and integers
  std::vector<std::string> buttons;
  std::vector<Kind> kinds;
  std::vector<Field> room;
  std::vector<Field> player;
  // How far back `Tick::seen_by` may look, up to 2 s. At 0 there is no lag compensation, and it costs nothing.
  Duration max_rewind{};
  // Scalar or integer axes, by name. A step gets the value furthest from 0 since the step before, so no flick is lost.
  std::vector<std::string> peak_axes;
  // By button, up to 60 s. A press that is older when it could reach the game, as after an outage, is dropped.
  std::map<std::string, Duration> max_press_age;
  // By kind, up to 1 s. In snapshot mode, an entity is sent for at least this long, with its last state, even if it was
  // gone before the next send.
  std::map<std::string, Duration> min_lifetime;
  // With any, a step is given only commands that are one of these, whole and within their ranges.
  std::vector<Kind> commands{};
  std::vector<Kind> events{};

  bool operator==(const Schema&) const = default;
};

// The position of the kind or field with this name.
template <class Named>
[[nodiscard]] std::optional<std::size_t> find_named(const std::vector<Named>& entries, std::string_view name) noexcept {
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (entries[index].name == name) return index;
  }
  return std::nullopt;
}

}  // namespace tactus
