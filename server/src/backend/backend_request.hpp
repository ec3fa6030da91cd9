#pragma once

#include <functional>
#include <optional>

#include <tactus/backend.hpp>

namespace tactus {

enum class RequestKind : std::uint8_t {
  open_room,
  send_message,
  kick,
  close_room,
  save_room,
  open_save,
  hand_over_room,
  hand_over_all,  // and then drain, until `wait` from now
};

// One of BackendCalls, from an embedder or from the backend API.
struct BackendRequest {
  [[nodiscard]] bool opens_a_room() const noexcept {
    return kind == RequestKind::open_room || kind == RequestKind::open_save;
  }
  [[nodiscard]] bool names_a_save() const noexcept {
    return kind == RequestKind::save_room || kind == RequestKind::open_save;
  }
  [[nodiscard]] bool hands_over() const noexcept {
    return kind == RequestKind::hand_over_room || kind == RequestKind::hand_over_all;
  }

  RequestKind kind = RequestKind::open_room;
  std::string room;
  std::string name;  // of the player or the save, or the message's id, or the heir's address
  std::string data;  // the match, the message or the text
  Duration wait{};
  // Called once, on any thread but a tick thread.
  std::function<void(BackendReply)> reply;
};

// What is wrong with it, if anything. It also puts the match's JSON in the form that a token's would have.
[[nodiscard]] std::optional<std::string> tidy_or_find_fault(BackendRequest& request);

// Makes the request reply to the future.
[[nodiscard]] std::future<BackendReply> promise_reply(BackendRequest& request);

// Its reply says only that it has begun. Throws std::invalid_argument if the heir is no address.
[[nodiscard]] BackendRequest request_to_hand_over_all(std::string heir, Duration limit);

}  // namespace tactus
