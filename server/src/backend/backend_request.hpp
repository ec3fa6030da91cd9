#pragma once

#include <functional>
#include <optional>

#include <tactus/backend.hpp>

namespace tactus {

enum class RequestKind : std::uint8_t { open_room, send_message, kick, close_room, save_room, open_save };

// One of BackendCalls, from an embedder or from the backend API.
struct BackendRequest {
  [[nodiscard]] bool opens_a_room() const noexcept {
    return kind == RequestKind::open_room || kind == RequestKind::open_save;
  }
  [[nodiscard]] bool names_a_save() const noexcept {
    return kind == RequestKind::save_room || kind == RequestKind::open_save;
  }

  RequestKind kind = RequestKind::open_room;
  std::string room;
  std::string name;  // of the player or the save, or the message's id
  std::string data;  // the match, the message or the text
  Duration wait{};
  // Called once, on any thread but a tick thread.
  std::function<void(BackendReply)> reply;
};

// What is wrong with it, if anything. It also puts the match's JSON in the form that a token's would have.
[[nodiscard]] std::optional<std::string> tidy_or_find_fault(BackendRequest& request);

// Makes the request reply to the future.
[[nodiscard]] std::future<BackendReply> promise_reply(BackendRequest& request);

}  // namespace tactus
