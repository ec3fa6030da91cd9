#include "status/status_json.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <numeric>

#include "util/json.hpp"
#include "util/utc_text.hpp"

namespace tactus {
namespace {

using Json = nlohmann::ordered_json;

std::string body_of(const Json& value) { return json_line(value) + '\n'; }

// To six decimals, which is all that anybody reads and a third of the digits.
Json rounded(std::optional<double> value) { return value ? Json(std::round(*value * 1e6) / 1e6) : Json{}; }
Json seconds_of(std::optional<Duration> span) { return span ? rounded(to_seconds(*span)) : Json{}; }
Json share(double part, double whole) { return whole > 0 ? rounded(part / whole) : Json{}; }
Json text_or_null(std::string_view text) { return text.empty() ? Json{} : Json(text); }

// Leaves out what is 0.
template <class Values, class NameOf>
Json by_name(const Values& values, NameOf name_of_index) {
  auto object = Json::object();
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (values[index] > 0) object[std::string{name_of_index(index)}] = values[index];
  }
  return object;
}

Json json_of(const History::Sample& sample) {
  const auto cause = [](std::size_t index) { return cause_names[index]; };
  const auto reason = [](std::size_t index) { return reason_table[index].name; };
  const auto lost = std::accumulate(sample.lost_seconds.begin(), sample.lost_seconds.end(), 0.0);
  // Rooms that stand still book no time until they run again.
  const bool stood_still = sample.rooms > 0 && sample.elapsed_seconds <= 0 && sample.silence_seconds > 0.5;
  return {
      {"number", sample.number},
      {"time", utc_text(sample.time)},
      {"seconds", rounded(sample.seconds)},
      {"rooms", sample.rooms},
      {"players", sample.players},
      {"speed", stood_still ? Json(0.0) : share(std::max(sample.elapsed_seconds - lost, 0.0), sample.elapsed_seconds)},
      {"elapsed_seconds", rounded(sample.elapsed_seconds)},
      {"lost_seconds", by_name(sample.lost_seconds, cause)},
      {"ticks", sample.ticks},
      {"overruns", by_name(sample.overruns, cause)},
      {"mean_tick_seconds", rounded(sample.mean_tick_seconds)},
      {"longest_tick_seconds", rounded(sample.longest_tick_seconds)},
      {"load", rounded(sample.load)},
      {"frames", sample.frames},
      {"starved_frames", sample.starved_frames},
      {"bytes_sent", sample.bytes_sent},
      {"refusals", by_name(sample.refusals, reason)},
      {"disconnects", by_name(sample.disconnects, reason)}};
}

Json json_of(const ShardStatus::Line& room, std::size_t thread, const History::RoomTrend* known) {
  const auto& trend = known != nullptr ? *known : History::RoomTrend{};
  const auto& cause = trend.lost > 0.1 ? room.record.loss_cause : room.record.latest_cause;
  return {{"name", room.name.view()},
          {"thread", thread + 1},
          {"players", room.players},
          {"spectators", room.spectators},
          {"tick", room.tick},
          {"speed", share(trend.run, trend.run + trend.lost)},
          {"tick_seconds", share(trend.busy_seconds, trend.run)},
          {"overrun_share", share(trend.overruns, trend.run)},
          {"cause", text_or_null(cause && trend.lost + trend.overruns > 0.1 ? name_of(*cause) : "")},
          {"starved_share", share(trend.starved_frames, trend.frames)}};
}

Json ledger_of(const Counters& counters) {
  double lost = 0;
  for (const auto& total : counters.lost.values) lost += total.seconds();
  return {{"elapsed_seconds", rounded(counters.elapsed.seconds())},
          {"simulated_seconds", rounded(counters.simulated.seconds())},
          {"lost_seconds", rounded(lost)},
          {"paused_seconds", rounded(counters.paused.seconds())},
          {"pending_seconds", rounded(counters.pending.seconds())}};
}

// One scale for all that can be wrong with a link, on which 1 is plainly bad.
double trouble_of(const PlayerStatus& player) noexcept {
  using enum PlayerStatus::State;
  const auto of_state = player.state == away || player.state == silent ? 10.0 : player.state == congested ? 1.0 : 0.0;
  return of_state + to_seconds(player.round_trip.value_or(Duration{})) / 0.25 + player.loss.value_or(0) / 0.15 +
         player.starved.value_or(0) / 0.1;
}

}  // namespace

std::string rooms_json(const std::vector<RoomStatus>& rooms) {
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
  return body_of({{"rooms", std::move(list)}});
}

std::string status_json(const Settings& settings, const ServerStatus& status, const History& history, Moment now) {
  auto threads = Json::array();
  auto rooms = Json::array();
  for (const auto& thread : status.threads) {
    for (const auto& room : thread.shard.rooms)
      rooms.push_back(json_of(room, threads.size(), history.trend_of(room.id)));
    threads.push_back({{"load", rounded(thread.load)},
                       {"silence_seconds", seconds_of(thread.silence)},
                       {"room", text_or_null(thread.room.view())}});
  }
  const auto& [results, posts] = status.outbox.kinds;
  return body_of(
      {{"time", utc_text(now.wall)},
       {"started", utc_text(history.began())},
       {"version", TACTUS_VERSION},
       {"game", settings.game.name},
       {"mode", settings.is_lockstep() ? "lockstep" : "snapshot"},
       {"tick_rate", settings.options.tick_rate.hertz()},
       {"drain_ends", status.drain_deadline ? Json(utc_text(now.wall_time_of(*status.drain_deadline))) : Json{}},
       {"ledger", ledger_of(status.counters)},
       {"results_waiting", results.waiting},
       {"oldest_result_seconds", rounded(now.unix_seconds() - results.oldest_made.value_or(now.unix_seconds()))},
       {"posts_waiting", posts.waiting},
       {"recording_stall_seconds", seconds_of(status.recordings.stall)},
       {"threads", std::move(threads)},
       {"rooms", std::move(rooms)}});
}

std::string history_json(const History& history, std::uint64_t after) {
  auto list = Json::array();
  for (std::size_t index = 0; index < history.samples().size(); ++index) {
    if (history.samples()[index].number > after) list.push_back(json_of(history.samples()[index]));
  }
  return body_of({{"samples", std::move(list)}});
}

std::string incidents_json(const IncidentLog& log) {
  auto list = Json::array();
  for (const auto& incident : log.incidents()) {
    list.push_back({{"id", incident.id},
                    {"time", utc_text(incident.began.wall)},
                    {"seconds", seconds_of(incident.length)},
                    {"longest_stall_seconds", seconds_of(incident.longest_stall)},
                    {"cause", incident.cause},
                    {"room", incident.room},
                    {"rooms", incident.rooms},
                    {"thread", incident.thread + 1},
                    {"lost_seconds", seconds_of(incident.lost)},
                    {"trace", "/trace?incident=" + std::to_string(incident.id)}});
  }
  return body_of({{"incidents", std::move(list)}});
}

std::string players_json(std::vector<PlayerStatus> players, std::size_t most) {
  std::ranges::stable_sort(players, std::greater{}, trouble_of);
  auto list = Json::array();
  for (const auto& player : std::span{players}.first(std::min(most, players.size()))) {
    list.push_back({{"name", player.name.view()},
                    {"room", player.room.view()},
                    {"seat", player.seat && *player.seat != spectators ? Json(*player.seat) : Json{}},
                    {"spectator", player.seat == spectators},
                    {"state", PlayerStatus::state_names[static_cast<std::size_t>(player.state)]},
                    {"seconds", seconds_of(player.stay)},
                    {"round_trip_seconds", seconds_of(player.round_trip)},
                    {"loss_share", rounded(player.loss)},
                    {"starved_share", rounded(player.starved)},
                    {"bytes_per_second", std::llround(player.bytes_per_second)},
                    {"trouble", rounded(trouble_of(player))}});
  }
  return body_of({{"count", players.size()}, {"players", std::move(list)}});
}

}  // namespace tactus
