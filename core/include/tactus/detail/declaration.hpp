#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstring>
#include <iterator>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <tactus/entity_id.hpp>
#include <tactus/schema.hpp>
#include <tactus/vector.hpp>

// How a struct that lists its fields becomes a schema's entry, and how its members are written and read. Nothing here
// is for games to use.
namespace tactus::detail {

// clang-format off
template <class T> concept Declared = requires(T& value) { T::fields(value); };
template <class T> concept Named = Declared<T> && requires { { std::string_view{T::name} }; };

template <class T> concept Fractional = std::floating_point<T> || requires(T& fixed) { fixed.to_double(); };
template <class T> concept Bool = std::same_as<std::remove_const_t<T>, bool>;
template <class T> concept Integer = std::integral<T> && !Bool<T>;
template <class T> concept Enum = std::is_enum_v<T>;
template <class T> concept HasXy = Fractional<decltype(T::x)> && Fractional<decltype(T::y)>;
template <class T> concept HasZ = Fractional<decltype(T::z)>;
template <class T> concept HasW = Fractional<decltype(T::w)>;
template <class T> concept VectorOfTwoOrThree = HasXy<T> && !HasW<T>;
template <class T> concept Quaternion = HasXy<T> && HasZ<T> && HasW<T>;
template <class T> concept OptionalEntityId = std::same_as<std::remove_const_t<T>, std::optional<EntityId>>;
template <class T> concept String =
    std::convertible_to<T&, std::string_view> && std::is_assignable_v<std::remove_const_t<T>&, std::string_view>;
template <class T> concept Sequence = requires(T& sequence) { &sequence[0]; sequence.size(); };
template <class T> concept Growing = Sequence<T> && requires(std::remove_const_t<T>& sequence) { sequence.resize(0); };
template <class T> concept ByteSequence = Growing<T> && sizeof(typename T::value_type) == 1;
// clang-format on

enum class Shape : std::uint8_t { number, whole, rotation, text, bytes, vector, reference, list, button };

// A Field that costs nothing to make, as one is made for each member that is written or read.
struct FieldSketch {
  std::string_view name;
  Field::Type type = Field::Type::scalar;
  double min = 0;
  double max = 0;
  double precision = 0;
  std::uint32_t size = 0;
  bool is_owner_only = false;
  bool is_stepped = false;
  std::string_view velocity{};
};

struct NoDetail {};

// One member of a struct, with how it is sent. The detail is an enumeration's names, or what lists the fields of a
// list's element.
template <Shape Form, class Value, class Detail = NoDetail>
struct Member {
  static constexpr Shape shape = Form;

  // As those of Field.
  [[nodiscard]] constexpr Member owner_only() const noexcept { return with(&FieldSketch::is_owner_only, true); }
  [[nodiscard]] constexpr Member stepped() const noexcept { return with(&FieldSketch::is_stepped, true); }
  [[nodiscard]] constexpr Member curved_by(std::string_view velocity) const noexcept {
    return with(&FieldSketch::velocity, velocity);
  }

  template <class Setting>
  [[nodiscard]] constexpr Member with(Setting FieldSketch::*which, Setting setting) const noexcept {
    auto changed = *this;
    changed.sketch.*which = setting;
    return changed;
  }

  FieldSketch sketch;
  Value& value;
  Detail detail{};
};

// Calls `visit(position, member)` for each, in order.
template <class... Members, class Visit>
void each_member(const std::tuple<Members...>& members, Visit visit) {
  std::size_t position = 0;
  std::apply([&](const auto&... member) { (visit(position++, member), ...); }, members);
}

template <Shape Form, class Value, class Detail, class Visit>
void each_member(const Member<Form, Value, Detail>& only, Visit visit) {
  visit(0, only);
}

// A function that takes its struct by value would list the members of a copy. It shows by not telling a const one
// apart.
template <class T, class Describe>
[[nodiscard]] auto listed_fields(T& value, const Describe& describe) {
  using Members = decltype(describe(value));
  static_assert(std::same_as<Members, std::tuple<>> || !std::same_as<Members, decltype(describe(std::as_const(value)))>,
                "the function that lists fields must take its struct as `auto&`");
  return describe(value);
}

template <Declared T>
[[nodiscard]] auto listed_fields(T& value) {
  return listed_fields(value, [](auto& self) { return T::fields(self); });
}

// The addresses are those of the fields' members. Throws std::invalid_argument if two are the same.
void require_listed_once(const std::vector<Field>& fields, const std::vector<const void*>& addresses);

template <class Members>
[[nodiscard]] std::vector<Field> describe_members(const Members& members);

template <Shape Form, class Value, class Detail>
[[nodiscard]] Field describe_member(const Member<Form, Value, Detail>& member) {
  const auto& [name, type, min, max, precision, size, is_owner_only, is_stepped, velocity] = member.sketch;
  Field field{std::string{name}, type, min, max, precision, size, is_owner_only, is_stepped, std::string{velocity}};
  if constexpr (Form == Shape::list) {
    typename Value::value_type element{};
    field.element = describe_members(listed_fields(element, member.detail));
  } else if constexpr (!std::same_as<Detail, NoDetail>) {
    field.names = {member.detail.begin(), member.detail.end()};
  }
  return field;
}

template <class Members>
std::vector<Field> describe_members(const Members& members) {
  std::vector<Field> fields;
  std::vector<const void*> addresses;
  each_member(members, [&](std::size_t, const auto& member) {
    static_assert(std::remove_reference_t<decltype(member)>::shape != Shape::button, "only controls have buttons");
    fields.push_back(describe_member(member));
    addresses.push_back(&member.value);
  });
  require_listed_once(fields, addresses);
  return fields;
}

// Its address stands for the type. It is not const, so that no linker merges two.
template <class T>
inline char type_mark = 0;

template <Declared T>
[[nodiscard]] const Kind& declaration() {
  static const Kind kind = [] {
    T blank{};
    Kind made{{}, describe_members(listed_fields(blank))};
    if constexpr (Named<T>) made.name = T::name;
    return made;
  }();
  return kind;
}

template <class To, class From>
constexpr void assign(To& to, From from) noexcept {
  to = static_cast<To>(from);
}

template <class From>
[[nodiscard]] constexpr double as_double(From from) noexcept {
  if constexpr (requires { from.to_double(); }) {
    return from.to_double();
  } else {
    return static_cast<double>(from);
  }
}

// The writer is a RecordWriter, or has its calls. The reader is a Record, or has its calls.
template <class Members, class Out>
void write_members(const Members& members, Out out);
template <class Members, class In>
void read_members(const Members& members, const In& in);

template <Shape Form, class Value, class Detail, class Out>
void write_member(std::size_t at, const Member<Form, Value, Detail>& member, Out& out) {
  const auto& value = member.value;
  if constexpr (Form == Shape::number || Form == Shape::whole) {
    out.set(at, as_double(value));
  } else if constexpr (Form == Shape::rotation) {
    out.set(at, Rotation{as_double(value.x), as_double(value.y), as_double(value.z), as_double(value.w)});
  } else if constexpr (Form == Shape::text) {
    out.set(at, std::string_view{value});
  } else if constexpr (Form == Shape::bytes) {
    out.set(at, std::string_view{reinterpret_cast<const char*>(value.data()), value.size()});
  } else if constexpr (Form == Shape::vector) {
    Vector3 vector{as_double(value.x), as_double(value.y)};
    if constexpr (HasZ<Value>) vector.z = as_double(value.z);
    out.set_vector(at, vector);
  } else if constexpr (Form == Shape::reference) {
    out.set_reference(at, value);
  } else {
    out.resize(at, value.size());
    for (std::size_t index = 0; index < value.size(); ++index)
      write_members(member.detail(value[index]), out.element(at, index));
  }
}

template <Shape Form, class Value, class Detail, class In>
void read_member(std::size_t at, const Member<Form, Value, Detail>& member, const In& in) {
  auto& value = member.value;
  if constexpr (Form == Shape::number) {
    assign(value, in.number(at));
  } else if constexpr (Form == Shape::whole) {
    assign(value, in.integer(at));
  } else if constexpr (Form == Shape::rotation) {
    const auto [x, y, z, w] = in.rotation(at);
    assign(value.x, x), assign(value.y, y), assign(value.z, z), assign(value.w, w);
  } else if constexpr (Form == Shape::text) {
    value = in.text(at);
  } else if constexpr (Form == Shape::bytes) {
    const auto bytes = in.text(at);
    value.resize(bytes.size());
    std::ranges::copy(bytes, reinterpret_cast<char*>(value.data()));
  } else if constexpr (Form == Shape::vector) {
    const auto [x, y, z] = in.vector(at);
    assign(value.x, x), assign(value.y, y);
    if constexpr (HasZ<Value>) assign(value.z, z);
  } else if constexpr (Form == Shape::reference) {
    value = in.reference(at);
  } else {
    const auto size = in.size(at);
    if constexpr (Growing<Value>) value.resize(size);
    for (std::size_t index = 0; index < std::min(size, value.size()); ++index)
      read_members(member.detail(value[index]), in.element(at, index));
  }
}

template <class Members, class Out>
void write_members(const Members& members, Out out) {
  each_member(members, [&](std::size_t at, const auto& member) { write_member(at, member, out); });
}

template <class Members, class In>
void read_members(const Members& members, const In& in) {
  each_member(members, [&](std::size_t at, const auto& member) { read_member(at, member, in); });
}

// Once these are inlined whole, nothing is left of the sketches.
template <Declared T, class Out>
[[gnu::flatten]] void write_struct(const T& value, Out out) {
  write_members(T::fields(value), out);
}

template <Declared T, class In>
[[nodiscard, gnu::flatten]] T read_struct(const In& in) {
  T value{};
  read_members(T::fields(value), in);
  return value;
}

}  // namespace tactus::detail
