#include "backend/backend_api.hpp"

#include "backend/shallow_json.hpp"
#include "util/json.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

constexpr const char* json_type = "application/json";
constexpr std::string_view drain_path = "/v1/drain";

struct RoomRoute {
  std::string_view path;
  RequestKind kind;
};

constexpr auto room_routes = std::to_array<RoomRoute>({{"/v1/open-room", RequestKind::open_room},
                                                       {"/v1/send-message", RequestKind::send_message},
                                                       {"/v1/kick", RequestKind::kick},
                                                       {"/v1/close-room", RequestKind::close_room},
                                                       {"/v1/save-room", RequestKind::save_room},
                                                       {"/v1/open-save", RequestKind::open_save},
                                                       {"/v1/hand-over-room", RequestKind::hand_over_room}});

struct StatusEntry {
  BackendStatus status;
  std::string_view name;
  int http_status;
};

constexpr auto status_table = std::to_array<StatusEntry>({
    {BackendStatus::done, "done", 200},
    {BackendStatus::already_done, "already_done", 200},
    {BackendStatus::invalid, "invalid", 400},
    {BackendStatus::no_such_room, "no_such_room", 404},
    {BackendStatus::no_such_player, "no_such_player", 404},
    {BackendStatus::id_conflict, "id_conflict", 409},
    {BackendStatus::already_ended, "already_ended", 409},
    {BackendStatus::room_crashed, "room_crashed", 500},
    {BackendStatus::draining, "draining", 503},
    {BackendStatus::server_full, "server_full", 503},
    {BackendStatus::overloaded, "overloaded", 503},
    {BackendStatus::busy, "busy", 429},
    {BackendStatus::timed_out, "timed_out", 504},
    {BackendStatus::no_such_save, "no_such_save", 404},
    {BackendStatus::unusable_save, "unusable_save", 422},
    {BackendStatus::name_in_use, "name_in_use", 409},
    {BackendStatus::store_failed, "store_failed", 500},
    {BackendStatus::moved, "moved", 421},
    {BackendStatus::not_moved, "not_moved", 409},
});

// A request's JSON, whose keys are taken one by one. A null is as if it were absent. Throws std::invalid_argument.
class Body {
 public:
  explicit Body(std::string_view text) try : object_(parse_shallow_json(text)) {
    if (!object_.is_object()) throw std::invalid_argument{"it is another kind of value"};
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument{std::string{"the body must be a JSON object: "} + error.what()};
  }

  [[nodiscard]] nlohmann::json take(const std::string& key) {
    auto value = std::move(object_[key]);
    object_.erase(key);
    return value;
  }

  [[nodiscard]] std::optional<std::string> take_text(const std::string& key) {
    const auto value = take(key);
    if (!value.is_null() && !value.is_string()) throw std::invalid_argument{key + " must be text"};
    return value.is_null() ? std::nullopt : std::optional{value.get<std::string>()};
  }

  [[nodiscard]] std::optional<Duration> take_seconds(const std::string& key, int most) {
    const auto value = take(key);
    if (value.is_null()) return std::nullopt;
    if (!value.is_number() || value < 0 || value > most)
      throw std::invalid_argument{key + " must be a number from 0 to " + std::to_string(most)};
    return from_seconds(value.get<double>());
  }

  // A misspelt key would otherwise be ignored.
  void expect_no_more() const {
    if (!object_.empty())
      throw std::invalid_argument{"this request has no key " + quote(clip_text(object_.begin().key(), max_name_bytes))};
  }

 private:
  nlohmann::json object_;
};

std::string take_data(Body& body) {
  auto text = body.take_text("data");
  const auto encoded = body.take_text("data_base64");
  if (text.has_value() == encoded.has_value()) throw std::invalid_argument{"give either data or data_base64"};
  if (text) return std::move(*text);
  const auto bytes = from_base64(*encoded);
  if (!bytes) throw std::invalid_argument{"data_base64 must be base64url without padding"};
  return std::string{as_text(*bytes)};
}

BackendRequest read_request(RequestKind kind, Body& body) {
  BackendRequest request{kind, body.take_text("room").value_or("")};
  if (request.opens_a_room()) request.wait = body.take_seconds("wait_seconds", 3600).value_or(BackendCalls::usual_wait);
  if (kind == RequestKind::open_room) {
    request.data = body.take("match").dump();
  } else if (request.names_a_save()) {
    request.name = body.take_text("save").value_or("");
  } else if (request.hands_over()) {
    request.name = body.take_text("heir").value_or("");
  } else if (kind == RequestKind::send_message) {
    request.name = body.take_text("id").value_or("");
    request.data = take_data(body);
  } else {
    if (kind == RequestKind::kick) request.name = body.take_text("player").value_or("");
    request.data = body.take_text("text").value_or("");
  }
  body.expect_no_more();
  return request;
}

}  // namespace

void BackendApi::answer(const HttpRequest& request, const HttpListener::Respond& respond, double now) {
  if (request.fault)
    return respond(
        refuse(request.fault->status, request.fault->status == 400 ? "invalid" : "too_large", request.fault->body));
  if (request.method != "POST") return respond(refuse(405, "invalid", "every request to this port is a POST"));
  if (const auto refusal = verifier_.check(request, links_.keys(), now))
    return respond(refuse(refusal->status, refusal->status == 401 ? "unauthorized" : "busy", refusal->body));
  try {
    carry_out(request, respond);
  } catch (const std::invalid_argument& error) {
    respond(reply_with({BackendStatus::invalid, error.what()}));
  }
}

void BackendApi::carry_out(const HttpRequest& request, const HttpListener::Respond& respond) {
  const auto* route = std::ranges::find(room_routes, request.path(), &RoomRoute::path);
  if (route == room_routes.end() && request.path() != drain_path)
    return respond(
        refuse(404, "invalid", "this port serves " + list_names(room_routes, &RoomRoute::path) + " and /v1/drain"));

  Body body{request.body};
  if (route == room_routes.end()) {
    const auto limit = body.take_seconds("seconds", 86'400);
    const auto heir = body.take_text("heir");
    body.expect_no_more();
    if (!limit) throw std::invalid_argument{"seconds must say how long running matches get"};
    if (heir) {
      auto asked = request_to_hand_over_all(*heir, *limit);
      asked.reply = [this, respond](const BackendReply& reply) { respond(reply_with(reply)); };
      return links_.submit(std::move(asked));
    }
    links_.log({.message = "draining", .fields = {{"seconds", to_seconds(*limit)}, {"by", "backend"}}});
    respond(reply_with({}));
    return links_.drain(*limit);
  }
  auto asked = read_request(route->kind, body);
  asked.reply = [this, respond](const BackendReply& reply) { respond(reply_with(reply)); };
  links_.submit(std::move(asked));
}

HttpReply BackendApi::reply_with(const BackendReply& reply) {
  const auto& entry = *std::ranges::find(status_table, reply.status, &StatusEntry::status);
  if (!reply.ok()) return refuse(entry.http_status, entry.name, reply.error, reply);
  ++counts_[static_cast<std::size_t>(RequestOutcome::done)];
  nlohmann::ordered_json body{{"status", entry.name}};
  if (!reply.match_id.empty()) body["match_id"] = reply.match_id;
  if (!reply.address.empty()) body["address"] = reply.address;
  const bool has_opened_room = !reply.match_id.empty() && reply.address.empty();
  if (const auto web = has_opened_room ? links_.web_address() : reply.web_address; !web.empty())
    body["web_address"] = web;
  return {entry.http_status, json_type, json_line(body) + '\n'};
}

HttpReply BackendApi::refuse(int status, std::string_view name, const std::string& why, const BackendReply& of) {
  using enum RequestOutcome;
  ++counts_[static_cast<std::size_t>(status == 401 ? unauthorized : status >= 429 && status != 431 ? failed : refused)];
  links_.log({LogLevel::warning, "backend request refused", {{"status", std::string{name}}, {"error", why}}});
  nlohmann::ordered_json body{{"status", name}, {"error", why}};
  if (!of.address.empty()) body["address"] = of.address;
  if (!of.web_address.empty()) body["web_address"] = of.web_address;
  return {status, json_type, json_line(body) + '\n'};
}

decltype(ServerStatus::backend_requests) BackendApi::counts() const noexcept {
  decltype(ServerStatus::backend_requests) copy{};
  std::ranges::copy(counts_, copy.begin());
  return copy;
}

}  // namespace tactus
