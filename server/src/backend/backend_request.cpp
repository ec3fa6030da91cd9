#include "backend/backend_request.hpp"

#include <tactus/limits.hpp>

#include "backend/shallow_json.hpp"
#include "net/address.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

// It goes into each lockstep client's seating.
constexpr std::size_t max_match_bytes = 2048;

std::optional<std::string> tidy_match(std::string& match) try {
  if (match.empty()) return std::nullopt;
  const auto value = parse_shallow_json(match);
  match = value.is_null() ? "" : value.dump();
  if (match.size() > max_match_bytes) return "the match holds at most 2,048 bytes of JSON";
  return std::nullopt;
} catch (const std::invalid_argument& error) {
  return std::string{"the match is not JSON: "} + error.what();
}

}  // namespace

std::optional<std::string> tidy_or_find_fault(BackendRequest& request) {
  if (request.hands_over() && !is_server_address(request.name)) return "the heir must be HOST:PORT";
  if (request.kind == RequestKind::hand_over_all) return std::nullopt;
  if (!is_name(request.room)) return "the room's name must be text of 1 to 64 bytes";
  if (request.kind == RequestKind::send_message && !is_name(request.name))
    return "the id must be text of 1 to 64 bytes";
  if (request.kind == RequestKind::kick && !is_name(request.name))
    return "the player's name must be text of 1 to 64 bytes";
  if (request.names_a_save() && !is_name(request.name)) return "the save's name must be text of 1 to 64 bytes";
  if (request.wait < Duration{} || request.wait > std::chrono::hours{1}) return "the wait must be from 0 to 3,600 s";
  if (request.kind == RequestKind::open_room) return tidy_match(request.data);
  if (request.data.size() > max_message_bytes) return "a message or a text holds at most 16,384 bytes";
  return std::nullopt;
}

std::future<BackendReply> promise_reply(BackendRequest& request) {
  const auto promise = std::make_shared<std::promise<BackendReply>>();
  request.reply = [promise](BackendReply reply) { promise->set_value(std::move(reply)); };
  return promise->get_future();
}

std::future<BackendReply> BackendCalls::open_room(std::string room, std::string match, Duration wait) {
  return ask({.kind = RequestKind::open_room, .room = std::move(room), .data = std::move(match), .wait = wait});
}

std::future<BackendReply> BackendCalls::send_message(std::string room, std::string id, std::string data) {
  return ask({RequestKind::send_message, std::move(room), std::move(id), std::move(data)});
}

std::future<BackendReply> BackendCalls::kick(std::string room, std::string player, std::string text) {
  return ask({RequestKind::kick, std::move(room), std::move(player), std::move(text)});
}

std::future<BackendReply> BackendCalls::close_room(std::string room, std::string text) {
  return ask({.kind = RequestKind::close_room, .room = std::move(room), .data = std::move(text)});
}

std::future<BackendReply> BackendCalls::save_room(std::string room, std::string save) {
  return ask({RequestKind::save_room, std::move(room), std::move(save)});
}

std::future<BackendReply> BackendCalls::open_save(std::string room, std::string save, Duration wait) {
  return ask({.kind = RequestKind::open_save, .room = std::move(room), .name = std::move(save), .wait = wait});
}

std::future<BackendReply> BackendCalls::hand_over_room(std::string room, std::string heir) {
  return ask({RequestKind::hand_over_room, std::move(room), std::move(heir)});
}

BackendRequest request_to_hand_over_all(std::string heir, Duration limit) {
  BackendRequest request{.kind = RequestKind::hand_over_all,
                         .name = std::move(heir),
                         .wait = std::clamp<Duration>(limit, {}, std::chrono::hours{24}),
                         .reply = [](const BackendReply&) {}};
  if (const auto fault = tidy_or_find_fault(request)) throw std::invalid_argument{*fault};
  return request;
}

}  // namespace tactus
