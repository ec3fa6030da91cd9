#pragma once

#include <string>

#include <tactus/server_options.hpp>

#include "telemetry/post_status.hpp"

namespace tactus {

// One body for the backend. It is the same in every attempt.
struct Letter {
  PostKind kind = PostKind::result;
  std::string id;
  std::string room;
  std::string body;
};

// Each is given the server's name. docs/backend.md describes both bodies.
[[nodiscard]] Letter letter_of(const ClosedRoom& room, std::string_view server);
[[nodiscard]] Letter letter_of(const MatchPost& post, std::string_view server);

[[nodiscard]] std::string signature_of(const Letter& letter, std::string_view key);
// For any body that a server sends its backend.
[[nodiscard]] std::string signature_of(std::string_view kind, std::string_view body, std::string_view key);

// That the letter will not be sent again. It holds the whole body.
[[nodiscard]] LogEntry undelivered_entry(const Letter& letter, std::string why);

}  // namespace tactus
