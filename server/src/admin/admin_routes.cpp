#include "admin/admin_routes.hpp"

#include <fmt/core.h>

#include "runtime/server_run.hpp"
#include "util/json_text.hpp"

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
  std::string list;
  for (const auto& room : rooms) {
    const auto& [due, run, lost, paused, pending] = room.ledger;
    list += fmt::format(R"({}{{"name":{},"thread":{},"players":{},"spectators":{},"tick":{},)"
                        R"("due":{},"run":{},"lost":{},"paused":{},"pending":{},"catch_up_ticks":{},)"
                        R"("overruns":{},"cause":{},"busy_seconds":{},"frames":{},"starved_frames":{}}})",
                        list.empty() ? "" : ",", json_text(room.name), room.thread, room.players, room.spectators,
                        room.tick, due, run, lost, paused, pending, room.catch_up_ticks, room.overruns,
                        room.cause.empty() ? "null" : json_text(room.cause), to_seconds(room.busy), room.frames,
                        room.starved_frames);
  }
  return R"({"rooms":[)" + list + "]}\n";
}

}  // namespace

HttpReply answer_admin(const ServerRun& service, std::string_view path) {
  if (path == "/") return {.type = "text/html; charset=utf-8", .body = std::string{status_page}};
  if (path == "/metrics") return {.type = "text/plain; version=0.0.4; charset=utf-8", .body = service.metrics().text()};
  if (path == "/rooms") return {.type = json, .body = rooms_json(service.rooms())};
  if (path == "/trace") return {.type = json, .body = service.trace()};
  if (path == "/healthz") return probe(service.liveness_fault());
  if (path == "/readyz") return probe(service.readiness_fault());
  return {.status = 404, .body = "This port serves /, /metrics, /rooms, /trace, /healthz and /readyz.\n"};
}

}  // namespace tactus
