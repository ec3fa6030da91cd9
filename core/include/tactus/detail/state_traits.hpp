#pragma once

#include <array>
#include <bit>
#include <bitset>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <optional>
#include <ranges>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

// How Writer and Reader tell the types of a saved state apart. Nothing here is for games to use.
namespace tactus::detail {

template <class T>
concept Scalar = (std::is_arithmetic_v<T> || std::is_enum_v<T>)&&sizeof(T) <= 8;

template <class T>
using BitsOf = std::tuple_element_t<std::bit_width(sizeof(T)) - 1,
                                    std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>>;

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
inline constexpr bool is_bitset = false;
template <std::size_t Size>
inline constexpr bool is_bitset<std::bitset<Size>> = true;

// clang-format off
template <class T> concept ListsMembers = requires(T& value) { T::members(value); };
template <class T> concept HasMembers = ListsMembers<T> || requires(T& value) { std::get<0>(T::fields(value)).sketch; };
template <class T> concept Iterable = requires(T& value) { std::begin(value); } || requires(T& value) { begin(value); };
template <class T> concept Resizable = requires(T& sequence) { sequence.resize(0); };
template <class T> concept HasBack = requires(T& sequence) { sequence.back(); sequence.size(); };
template <class T> concept PackedBools = Resizable<T> && requires(T& sequence) { sequence.flip(); };
template <class T> concept Keyed = Iterable<T> && requires { typename T::key_type; };
template <class T> concept Mapped = Keyed<T> && requires { typename T::mapped_type; };
template <class T> concept Hashed = Keyed<T> && requires { typename T::hasher; };
template <class T> concept Adaptor = !Iterable<T> && requires { typename T::container_type; };
template <class T> concept Tuple = is_a<T, std::pair> || is_a<T, std::tuple>;
// clang-format on

// A struct that lists its fields for a schema need not list them again.
template <class T>
[[nodiscard]] auto members_of(T& value) {
  if constexpr (ListsMembers<std::remove_const_t<T>>) {
    return T::members(value);
  } else {
    return std::apply([](const auto&... member) { return std::tie(member.value...); }, T::fields(value));
  }
}

template <class T>
using ElementOf = std::remove_cvref_t<decltype(*std::ranges::begin(std::declval<T&>()))>;

template <class T>
[[nodiscard]] std::uint32_t count_of(const T& container) {
  if constexpr (requires { container.size(); }) {
    return static_cast<std::uint32_t>(container.size());
  } else {
    return static_cast<std::uint32_t>(std::distance(container.begin(), container.end()));
  }
}

// Its memory already holds the bytes that are saved.
template <class T>
concept Bulk =
    std::endian::native ==
        std::endian::little&& std::ranges::contiguous_range<T>&& std::ranges::sized_range<T>&& Scalar<ElementOf<T>> &&
    !std::is_same_v<ElementOf<T>, bool>;

// The saved size of a type that is made of scalars alone, whose room can be checked once for all of them; otherwise 0.
template <class T>
consteval std::size_t flat_size() {
  if constexpr (Scalar<T>) {
#ifdef __wasm32__
    static_assert(!std::is_same_v<T, long> && !std::is_same_v<T, unsigned long>,
                  "long and size_t are narrower in a browser than on its server, so save an integer of fixed width");
#endif
    return sizeof(T);
  } else if constexpr (HasMembers<T>) {
    using Members = decltype(detail::members_of(std::declval<T&>()));
    return []<std::size_t... Index>(std::index_sequence<Index...>)->std::size_t {
      const bool flat = ((flat_size<std::remove_cvref_t<std::tuple_element_t<Index, Members>>>() > 0) && ...);
      if (!flat) return 0;
      return (flat_size<std::remove_cvref_t<std::tuple_element_t<Index, Members>>>() + ... + 0);
    }
    (std::make_index_sequence<std::tuple_size_v<Members>>{});
  } else {
    return 0;
  }
}

template <class T>
concept Flat = (flat_size<T>() > 0);

// Returns where the value ends.
template <Flat T>
std::uint8_t* store_flat(std::uint8_t* out, const T& value) noexcept {
  if constexpr (Scalar<T>) {
    const auto bits = std::bit_cast<BitsOf<T>>(value);
    if constexpr (std::endian::native == std::endian::little) {
      std::memcpy(out, &bits, sizeof bits);
    } else {
      for (std::size_t byte = 0; byte < sizeof bits; ++byte) out[byte] = static_cast<std::uint8_t>(bits >> (8 * byte));
    }
    return out + sizeof bits;
  } else {
    return std::apply([out](const auto&... members) mutable { return ((out = store_flat(out, members)), ...); },
                      detail::members_of(value));
  }
}

// Goes past the value. False if a bool is neither true nor false.
template <Flat T>
[[nodiscard]] bool load_flat(const std::uint8_t*& in, T& value) noexcept {
  if constexpr (Scalar<T>) {
    BitsOf<T> bits = 0;
    if constexpr (std::endian::native == std::endian::little) {
      std::memcpy(&bits, in, sizeof bits);
    } else {
      for (std::size_t byte = 0; byte < sizeof bits; ++byte)
        bits = static_cast<BitsOf<T>>(bits | std::uint64_t{in[byte]} << (8 * byte));
    }
    in += sizeof bits;
    if (std::is_same_v<T, bool> && bits > 1) return false;
    value = std::bit_cast<T>(bits);
    return true;
  } else {
    return std::apply([&](auto&... members) { return (load_flat(in, members) && ...); }, detail::members_of(value));
  }
}

// The container inside a queue or a stack, which the standard keeps in a protected member.
template <class T>
[[nodiscard]] auto& container_of(T& adaptor) noexcept {
  struct Access : std::remove_const_t<T> {
    static auto member() noexcept { return &Access::c; }
  };
  return adaptor.*Access::member();
}

// What a value is to a person who compares two states. A shape decides what follows it: a count, or an alternative.
enum class ValueKind : std::uint8_t { natural, integer, real, shape };
enum class Nesting : std::uint8_t { value, member, element };

template <Scalar T>
inline constexpr ValueKind kind_of = std::is_floating_point_v<T> ? ValueKind::real
                                     : std::is_signed_v<T>       ? ValueKind::integer
                                                                 : ValueKind::natural;

}  // namespace tactus::detail
