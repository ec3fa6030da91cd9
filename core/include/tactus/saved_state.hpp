#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

// A game's state as bytes that are the same on every platform.
//
// Both classes take numbers, enums and bools; std::string, std::vector and std::array; and any class that lists its
// members as
//
//   static auto members(auto& self) { return std::tie(self.x, self.y); }
//
// Use integers of a fixed width: `long` and `size_t` differ between platforms.
namespace tactus {

namespace detail {

template <class T>
concept Scalar = (std::is_arithmetic_v<T> || std::is_enum_v<T>)&&sizeof(T) <= 8;

template <class T>
using BitsOf = std::tuple_element_t<std::bit_width(sizeof(T)) - 1,
                                    std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>>;

template <class T>
concept Resizable = requires(T& sequence) {
  sequence.resize(0);
};

template <class T>
concept HasMembers = requires(T& value) {
  T::members(value);
};

}  // namespace detail

class Writer {
 public:
  // Begins a named part, which a desync report can point at. Every value goes in one.
  // Throws std::length_error past max_state_parts, or for a name over max_name_bytes.
  void part(std::string_view name);

  // Throws std::length_error past max_state_bytes, and std::logic_error before the first part.
  template <class... Values>
  void write(const Values&... values) {
    (write_one(values), ...);
  }

 private:
  friend class Simulation;

  template <class T>
  void write_one(const T& value) {
    if constexpr (detail::Scalar<T>) {
      if (bytes_.size() - size_ < sizeof value || part_start_ == 0) make_room(sizeof value);
      const auto bits = std::bit_cast<detail::BitsOf<T>>(value);
      auto* out = bytes_.data() + size_;
      size_ += sizeof value;
      for (std::size_t byte = 0; byte < sizeof value; ++byte) out[byte] = static_cast<std::uint8_t>(bits >> (8 * byte));
    } else if constexpr (detail::HasMembers<T>) {
      std::apply([this](const auto&... members) { this->write(members...); }, T::members(value));
    } else {
      if constexpr (detail::Resizable<T>) write_one(static_cast<std::uint32_t>(value.size()));
      for (const auto& element : value) write_one(element);
    }
  }

  void make_room(std::size_t bytes);
  void clear() noexcept;
  // Fills in the size of the open part, and returns all that has been written.
  std::span<const std::uint8_t> finish() noexcept;

  std::vector<std::uint8_t> bytes_;
  std::size_t size_ = 0;
  std::size_t part_start_ = 0;  // 0 before the first
  std::size_t parts_ = 0;
};

// Reads parts and values in the order that they were written. Damage throws std::runtime_error, with the offset.
class Reader {
 public:
  void part(std::string_view name);

  template <class... Values>
  void read(Values&... values) {
    (read_one(values), ...);
  }

  // For the game's own checks. Saved states come from files and servers: check whatever is used as an index or a size.
  void require(bool holds, std::string_view what) const;

 private:
  friend class Simulation;
  explicit Reader(std::span<const std::uint8_t> bytes) noexcept : bytes_{bytes} {}

  template <class T>
  void read_one(T& value) {
    if constexpr (detail::Scalar<T>) {
      const auto bits = static_cast<detail::BitsOf<T>>(take(sizeof value));
      if constexpr (std::is_same_v<T, bool>) require(bits <= 1, "a bool is neither true nor false");
      value = std::bit_cast<T>(bits);
    } else if constexpr (detail::HasMembers<T>) {
      std::apply([this](auto&... members) { this->read(members...); }, T::members(value));
    } else if constexpr (detail::Resizable<T>) {
      // Grown as it is read, so a damaged count runs out of bytes before it runs out of memory.
      auto count = take(4);
      require(count <= part_end_ - position_, "a list is longer than its part");
      for (value.clear(); count > 0; --count) {
        value.resize(value.size() + 1);
        read_one(value.back());
      }
    } else {
      for (auto& element : value) read_one(element);
    }
  }

  std::uint64_t take(std::size_t bytes);
  void finish() const;

  std::span<const std::uint8_t> bytes_;
  std::size_t position_ = 0;
  std::size_t part_end_ = 0;
};

}  // namespace tactus
