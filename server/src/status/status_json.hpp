#pragma once

#include "settings/settings.hpp"
#include "status/history.hpp"
#include "status/incident_log.hpp"
#include "telemetry/player_status.hpp"

// The bodies of the admin port's JSON routes. docs/metrics.md lists their keys.
namespace tactus {

[[nodiscard]] std::string rooms_json(const std::vector<RoomStatus>& rooms);
[[nodiscard]] std::string status_json(const Settings& settings, const ServerStatus& status, const History& history,
                                      Moment now);
// The samples whose number is above `after`.
[[nodiscard]] std::string history_json(const History& history, std::uint64_t after);
[[nodiscard]] std::string incidents_json(const IncidentLog& log);
// Those with the worst links come first, and the rest are left out past `most`.
[[nodiscard]] std::string players_json(std::vector<PlayerStatus> players, std::size_t most);

}  // namespace tactus
