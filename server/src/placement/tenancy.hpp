#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "text.hpp"

namespace tactus {

// Stands for a room, or for a player who holds a seat in a room that was opened without a name. If two are equal by
// chance, they only share a thread.
using TenantKey = std::size_t;

[[nodiscard]] inline TenantKey room_key(std::string_view name) noexcept { return std::hash<std::string_view>{}(name); }
[[nodiscard]] inline TenantKey player_key(std::string_view name) noexcept { return ~room_key(name); }

// Each thread has its own numbers for the rooms that it opens without a name. A player who gives such a name goes
// there.
[[nodiscard]] inline std::string automatic_name(std::uint64_t count, std::size_t thread, std::size_t threads) {
  return "auto-" + std::to_string(count * threads + thread + 1);
}
[[nodiscard]] inline std::optional<std::size_t> thread_of_automatic_name(std::string_view name, std::size_t threads) {
  const auto number = name.starts_with("auto-") ? parse_number<std::uint64_t>(name.substr(5)) : std::nullopt;
  return number ? std::optional{static_cast<std::size_t>((*number - 1) % threads)} : std::nullopt;
}

// What the gate needs to know of one tick thread, to send each player to the right one.
struct Tenancy {
  std::vector<TenantKey> keys;
  std::size_t rooms = 0;
  std::size_t automatic_rooms = 0;
  std::size_t free_automatic_seats = 0;
  std::uint64_t automatic_joins = 0;  // tried so far
};

}  // namespace tactus
