#pragma once

#include <algorithm>
#include <array>

#include <tactus/reason.hpp>

namespace tactus {

struct ReasonEntry {
  Reason reason;
  std::string_view name;
  std::string_view description;
};

inline constexpr auto reason_table = std::to_array<ReasonEntry>({
    {Reason::none, "none", "still open"},
    {Reason::left, "left", "the player left"},
    {Reason::unreachable, "unreachable", "no server answered"},
    {Reason::timed_out, "timed_out", "the other end went silent"},
    {Reason::protocol_error, "protocol_error", "the other end broke the protocol"},
    {Reason::too_slow, "too_slow", "the client fell too far behind the game"},
    {Reason::wrong_key, "wrong_key", "the server needs a token signed with its key, or none if it is open"},
    {Reason::wrong_protocol, "wrong_protocol", "the server speaks another version of the protocol"},
    {Reason::bad_token, "bad_token", "the token is not valid"},
    {Reason::token_expired, "token_expired", "the token has expired"},
    {Reason::wrong_audience, "wrong_audience", "the token is for another server"},
    {Reason::wrong_game, "wrong_game", "the server runs another game, or another version of it"},
    {Reason::room_full, "room_full", "the room is full"},
    {Reason::server_full, "server_full", "the server has no space for another room"},
    {Reason::already_ended, "already_ended", "the match has already ended"},
    {Reason::draining, "draining", "the server is shutting down"},
    {Reason::refused_by_game, "refused_by_game", "the game refused the player"},
    {Reason::needs_game, "needs_game", "the server runs in lockstep, and the client does not have its game"},
    {Reason::no_such_room, "no_such_room", "there is no such room to watch"},
    {Reason::overloaded, "overloaded", "the server is too busy to open another room"},
    {Reason::match_over, "match_over", "the match is over"},
    {Reason::kicked, "kicked", "the game removed the player"},
    {Reason::replaced, "replaced", "the same player joined from elsewhere"},
    {Reason::server_stopped, "server_stopped", "the server stopped"},
    {Reason::room_crashed, "room_crashed", "the game failed on the server"},
    {Reason::room_empty, "room_empty", "every player left"},
    {Reason::desynced, "desynced", "the client's simulation keeps differing from the server's"},
    {Reason::closed_by_backend, "closed_by_backend", "the game's backend closed the room"},
    {Reason::moved, "moved", "the match has moved to another server"},
});

// The reason's place in the table, or the table's size for an unknown code.
[[nodiscard]] constexpr std::size_t index_of(Reason reason) noexcept {
  return static_cast<std::size_t>(std::ranges::find(reason_table, reason, &ReasonEntry::reason) - reason_table.begin());
}

// Whether a room that closes for it is never to open again under its name.
[[nodiscard]] constexpr bool is_final(Reason reason) noexcept {
  return reason == Reason::match_over || reason == Reason::room_crashed || reason == Reason::closed_by_backend;
}

[[nodiscard]] constexpr bool is_refusal(Reason reason) noexcept { return static_cast<int>(reason) / 100 == 2; }

}  // namespace tactus
