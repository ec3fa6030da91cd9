#include "admin/admin_routes.hpp"

#include "util/json.hpp"

namespace tactus {
namespace {

constexpr const char* json = "application/json";
constexpr std::string_view status_page =
#include "status_page.inc"
    ;

HttpReply probe(const std::optional<std::string>& fault) {
  return {.status = fault ? 503 : 200, .body = fault.value_or("ok") + '\n'};
}

std::string rooms_json(const std::vector<RoomStatus>& rooms) {
  using Json = nlohmann::ordered_json;
  auto list = Json::array();
  for (const auto& room : rooms) {
    list.push_back({{"name", room.name},
                    {"thread", room.thread},
                    {"players", room.players},
                    {"spectators", room.spectators},
                    {"tick", room.tick},
                    {"due", room.ledger.due},
                    {"run", room.ledger.run},
                    {"lost", room.ledger.lost},
                    {"paused", room.ledger.paused},
                    {"pending", room.ledger.pending},
                    {"catch_up_ticks", room.catch_up_ticks},
                    {"overruns", room.overruns},
                    {"cause", room.cause.empty() ? Json{} : Json(room.cause)},
                    {"busy_seconds", to_seconds(room.busy)},
                    {"frames", room.frames},
                    {"starved_frames", room.starved_frames}});
  }
  return json_line(Json{{"rooms", std::move(list)}}) + '\n';
}

}  // namespace

HttpReply answer_admin(const ServerReadings& server, std::string_view path) {
  if (path == "/") return {.type = "text/html; charset=utf-8", .body = std::string{status_page}};
  if (path == "/metrics") return {.type = "text/plain; version=0.0.4; charset=utf-8", .body = server.metrics().text()};
  if (path == "/rooms") return {.type = json, .body = rooms_json(server.rooms())};
  if (path == "/trace") return {.type = json, .body = server.trace()};
  if (path == "/healthz") return probe(server.liveness_fault());
  if (path == "/readyz") return probe(server.readiness_fault());
  return {.status = 404, .body = "This port serves /, /metrics, /rooms, /trace, /healthz and /readyz.\n"};
}

}  // namespace tactus
