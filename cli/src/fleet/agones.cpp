#include "fleet/agones.hpp"

#include <httplib.h>
#include <nlohmann/json.hpp>

#include <set>

#include "fleet/fleet_member.hpp"
#include "net/address.hpp"
#include "util/http_timeouts.hpp"
#include "util/pause.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;
using Json = nlohmann::json;

constexpr Duration ping_interval = 1s;
constexpr Duration report_interval = 500ms;
constexpr Duration shutdown_patience = 3s;
constexpr std::size_t max_reply_bytes = std::size_t{1} << 20U;

// The sidecar's REST port. It logs when a call begins to fail, and when it works again.
class Sidecar {
 public:
  Sidecar(const HostAndPort& address, const Log& log) : http_{address.host, address.port}, log_{log} {
    set_timeouts(http_);
  }

  // Nothing if it failed.
  std::optional<Json> call(const std::string& method, const std::string& path, const Json& body = Json::object()) {
    httplib::Request request;
    request.method = method;
    request.path = path;
    if (method != "GET") request.body = body.dump();
    request.set_header("Content-Type", "application/json");
    std::string text;
    request.content_receiver = [&](const char* data, std::size_t size, std::uint64_t, std::uint64_t) {
      return text.append(data, size).size() <= max_reply_bytes;
    };
    const auto response = http_.send(request);
    auto reply = Json::parse(text, nullptr, false);

    const auto name = method + " " + path;
    if (response && response->status == 200 && reply.is_object()) {
      if (failing_.erase(name) > 0) log_({.message = "Agones answers again", .fields = {{"call", name}}});
      return reply;
    }
    if (!failing_.insert(name).second) return std::nullopt;
    const auto error = response ? std::to_string(response->status) + " " + std::string{clip_text(text, 200)}
                                : httplib::to_string(response.error());
    log_({LogLevel::warning, "a call to Agones failed, and will be tried again", {{"call", name}, {"error", error}}});
    return std::nullopt;
  }

  std::optional<FleetMember::GameServer> game_server() {
    const auto reply = call("GET", "/gameserver");
    if (!reply) return std::nullopt;
    return FleetMember::GameServer{text_at(*reply, "/status/state"),
                                   text_at(*reply, "/object_meta/annotations/agones.dev~1last-allocated"),
                                   text_at(*reply, "/object_meta/labels/tactus.dev~1accepting") == "false"};
  }

  std::optional<FleetMember::Counter> counter(const std::string& name) {
    const auto reply = call("GET", counters + name);
    if (!reply) return std::nullopt;
    // Integers come as text, and 0 may be left out.
    const auto number = [&](const char* pointer) {
      return std::max<std::int64_t>(parse_number<std::int64_t>(text_at(*reply, pointer)).value_or(0), 0);
    };
    return FleetMember::Counter{number("/count"), number("/capacity")};
  }

  // The count goes as a difference, so that an allocation meanwhile is not overwritten.
  bool change_counter(const std::string& name, const FleetMember::Counter& from, const FleetMember::Counter& to) {
    Json change{{"countDiff", std::to_string(to.count - from.count)}};
    if (to.capacity != from.capacity) change["capacity"] = std::to_string(to.capacity);
    return to == from || call("PATCH", counters + name, change);
  }

 private:
  static constexpr const char* counters = "/v1beta1/counters/";

  static std::string text_at(const Json& reply, const char* pointer) try {
    return reply.at(Json::json_pointer{pointer}).get<std::string>();
  } catch (const Json::exception&) {
    return {};
  }

  httplib::Client http_;
  Log log_;
  std::set<std::string> failing_;
};

}  // namespace

Agones::Agones(AgonesOptions options, const Server& server, Duration stuck_after, const Log& log)
    : options_{std::move(options)}, server_{&server}, stuck_after_{stuck_after}, log_{log} {
  if (options_.address.empty()) return;
  pinger_ = std::jthread{[this](const std::stop_token& stop) { ping(stop); }};
  reporter_ = std::jthread{[this](const std::stop_token& stop) { report(stop); }};
}

void Agones::ping(const std::stop_token& stop) const {
  Sidecar sidecar{parse_address(options_.address).value(), log_};
  do {
    if (server_->metrics().value("tactus_loop_silence_seconds") < to_seconds(stuck_after_))
      sidecar.call("POST", "/health");
  } while (pause_for(ping_interval, stop));
}

void Agones::report(const std::stop_token& stop) {
  using Step = FleetMember::Step;
  Sidecar sidecar{parse_address(options_.address).value(), log_};
  FleetMember member{options_.wait, options_.exit_when_empty};
  do {
    // Before the sidecar is asked, so that no room is seen ahead of its booking.
    const auto metrics = server_->metrics();
    const auto whole = [&](const char* name) { return static_cast<std::int64_t>(metrics.value(name)); };
    const FleetMember::Rooms rooms{whole("tactus_rooms"), whole("tactus_rooms") + whole("tactus_rooms_closed_total")};

    const bool draining = retired_ || whole("tactus_draining") > 0;
    if (draining) member.retire(Clock::now());

    if (const auto counter = sidecar.counter("rooms")) {
      const auto wanted = member.recount(*counter, rooms, Clock::now());
      if (sidecar.change_counter("rooms", *counter, wanted)) member.counted(wanted);
    }
    if (const auto counter = stop.stop_requested() ? std::nullopt : sidecar.counter("players")) {
      sidecar.change_counter("players", *counter,
                             {std::min(whole("tactus_clients"), counter->capacity), counter->capacity});
    }

    const auto game_server = stop.stop_requested() || draining ? std::nullopt : sidecar.game_server();
    const auto step = game_server ? member.next_step(*game_server, rooms, Clock::now()) : Step::none;
    if (step == Step::exit) wants_exit_ = true;
    if ((step == Step::ready || step == Step::allocate) &&
        sidecar.call("POST", step == Step::ready ? "/ready" : "/allocate")) {
      member.took(step);
      log_({.message = "told Agones", .fields = {{"state", step == Step::ready ? "Ready" : "Allocated"}}});
    }
  } while (pause_for(report_interval, stop));
}

void Agones::shut_down() {
  if (options_.address.empty()) return;
  pinger_.request_stop();
  reporter_ = {};
  Sidecar sidecar{parse_address(options_.address).value(), log_};
  for (const auto give_up = Clock::now() + shutdown_patience; Clock::now() < give_up;) {
    if (sidecar.call("POST", "/shutdown")) return log_({.message = "told Agones", .fields = {{"state", "Shutdown"}}});
    std::this_thread::sleep_for(report_interval);
  }
}

}  // namespace tactus
