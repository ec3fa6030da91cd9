#include "results/letter.hpp"

#include <nlohmann/json.hpp>

#include "crypto/primitives.hpp"
#include "util/json.hpp"

namespace tactus {
namespace {

// As text for most readers, and exactly for bytes that are not UTF-8.
void add_bytes(nlohmann::json& body, const std::string& key, const std::string& bytes) {
  body[key] = bytes;
  body[key + "_base64"] = to_base64(as_bytes(bytes));
}

}  // namespace

Letter letter_of(const ClosedRoom& room, std::string_view server) {
  nlohmann::json body{{"version", 1},
                      {"id", room.match_id},
                      {"server", server},
                      {"room", room.room},
                      {"reason", name_of(room.reason)},
                      {"recording", room.recording}};
  add_bytes(body, "result", room.result);
  if (!room.private_result.empty()) add_bytes(body, "private_result", room.private_result);
  return {PostKind::result, room.match_id, room.room, json_line(body)};
}

Letter letter_of(const MatchPost& post, std::string_view server) {
  const auto id = post.match_id + '.' + std::to_string(post.number);
  nlohmann::json body{
      {"version", 1},          {"id", id},         {"server", server}, {"room", post.room}, {"match_id", post.match_id},
      {"number", post.number}, {"tick", post.tick}};
  add_bytes(body, "data", post.data);
  if (!post.moved_to.empty()) body["moved_to"] = post.moved_to;
  return {PostKind::post, id, post.room, json_line(body)};
}

std::string signature_of(const Letter& letter, std::string_view key) {
  return signature_of(name_of(letter.kind), letter.body, key);
}

// The label keeps a signature from ever being that of another kind, or of a join token.
std::string signature_of(std::string_view kind, std::string_view body, std::string_view key) {
  const auto label = "tactus-" + std::string{kind} + '\n';
  return to_base64(hmac_sha256(as_bytes(key), {as_bytes(label), as_bytes(body)}));
}

LogEntry undelivered_entry(const Letter& letter, std::string why) {
  return {LogLevel::error, name_of(letter.kind) + " not delivered", {{"body", letter.body}, {"error", std::move(why)}}};
}

}  // namespace tactus
