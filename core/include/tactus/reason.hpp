#pragma once

#include <cstdint>
#include <string_view>

namespace tactus {

// Why a join failed, a player left or a room closed. The hundreds give the class of a code that a client does not know.
enum class Reason : std::uint16_t {
  none = 0,

  // 1xx: the connection itself.
  left = 100,
  unreachable = 101,
  timed_out = 102,
  protocol_error = 103,
  too_slow = 104,

  // 2xx: the join was refused.
  wrong_key = 200,
  wrong_protocol = 201,
  bad_token = 202,
  token_expired = 203,
  wrong_audience = 204,
  wrong_game = 205,
  room_full = 206,
  server_full = 207,
  already_ended = 208,
  draining = 209,
  refused_by_game = 210,
  needs_game = 211,
  no_such_room = 212,
  overloaded = 213,

  // 3xx: the server ended a session or a room.
  match_over = 300,
  kicked = 301,
  replaced = 302,
  server_stopped = 303,
  room_crashed = 304,
  room_empty = 305,
  desynced = 306,
  closed_by_backend = 307,
  moved = 308,
};

// The name as spelt above, which is also its metric label; "unknown" for any other code.
[[nodiscard]] std::string_view name_of(Reason reason) noexcept;

// A phrase that can be shown to a player.
[[nodiscard]] std::string_view describe(Reason reason) noexcept;

}  // namespace tactus
