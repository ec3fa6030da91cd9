#include "admin/admin_routes.hpp"

#include "status/status_json.hpp"
#include "telemetry/trace_json.hpp"

namespace tactus {
namespace {

constexpr const char* json = "application/json";
constexpr std::size_t usual_players_listed = 1000;

constexpr std::string_view status_page =
#include "status_page.inc"
    ;

HttpReply probe(const std::optional<std::string>& fault) {
  return {.status = fault ? 503 : 200, .body = fault.value_or("ok") + '\n'};
}

// Throws std::invalid_argument.
std::optional<std::uint64_t> number_in(const HttpRequest& request, const std::string& name) {
  const auto text = request.query(name);
  const auto number = parse_number<std::uint64_t>(text.value_or(""));
  if (text && !number) throw std::invalid_argument{name + " must be a whole number"};
  return number;
}

HttpReply trace(const ServerReadings& server, std::optional<std::uint64_t> incident) {
  const auto now = server.now();
  if (!incident) return {.type = json, .body = trace_json(server.board().trace_records(), now.time, now.wall)};
  return server.board().read([&](const History&, const IncidentLog& log) -> HttpReply {
    const auto* found = log.find(*incident);
    if (found == nullptr) return {.status = 404, .body = "That incident is not among the latest 50.\n"};
    std::vector<std::vector<TraceRecord>> records(found->thread);
    records.push_back(found->trace);
    return {.type = json, .body = trace_json(records, now.time, now.wall)};
  });
}

HttpReply players(const ServerReadings& server, const HttpRequest& request) {
  const auto room = request.query("room");
  const auto part = lower_case(request.query("name").value_or(""));
  auto list = server.players();
  std::erase_if(list, [&](const PlayerStatus& player) {
    const bool is_named = lower_case(player.name.view()).find(part) != std::string::npos;
    return !is_named || (room && player.room.view() != *room);
  });
  return {.type = json,
          .body = players_json(std::move(list), number_in(request, "limit").value_or(usual_players_listed))};
}

HttpReply route(const ServerReadings& server, const HttpRequest& request) {
  const auto path = request.path();
  const auto from_board = [&](auto look) { return HttpReply{.type = json, .body = server.board().read(look)}; };
  if (path == "/") return {.type = "text/html; charset=utf-8", .body = std::string{status_page}};
  if (path == "/metrics") return {.type = "text/plain; version=0.0.4; charset=utf-8", .body = server.metrics().text()};
  if (path == "/rooms") return {.type = json, .body = rooms_json(server.status().list_rooms())};
  if (path == "/players") return players(server, request);
  if (path == "/status") {
    return from_board([&, status = server.status()](const History& history, const IncidentLog&) {
      return status_json(server.settings(), status, history, server.now());
    });
  }
  if (path == "/history") {
    return from_board([&](const History& history, const IncidentLog&) {
      return history_json(history, number_in(request, "after").value_or(0));
    });
  }
  if (path == "/incidents")
    return from_board([](const History&, const IncidentLog& log) { return incidents_json(log); });
  if (path == "/trace") return trace(server, number_in(request, "incident"));
  if (path == "/healthz") return probe(server.liveness_fault());
  if (path == "/readyz") return probe(server.readiness_fault());
  return {.status = 404,
          .body =
              "This port serves /, /metrics, /status, /history, /incidents, /rooms, /players, /trace, /healthz and "
              "/readyz.\n"};
}

}  // namespace

HttpReply answer_admin(const ServerReadings& server, const HttpRequest& request) try {
  if (!request.method.empty() && request.method != "GET" && request.method != "HEAD")
    return {.status = 405, .body = "This port only reads.\n"};
  return request.fault ? *request.fault : route(server, request);
} catch (const std::invalid_argument& error) {
  return {.status = 400, .body = std::string{error.what()} + '\n'};
}

}  // namespace tactus
