#include "commands/key_watcher.hpp"
#include "commands/server_flags.hpp"
#include "fleet/agones.hpp"
#include "fleet/heir_request.hpp"
#include "net/address.hpp"
#include "platform/process.hpp"
#include "platform/signals.hpp"
#include "settings/post_url.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

struct ServeFlags {
  ServerFlags server;
  Duration drain_time{};
  std::string heir;  // its address, or a URL that names one
  AgonesOptions agones;
};

void announce_start(const ServerFlags& flags, const Server& server) {
  const auto& options = flags.server();
  LogEntry entry{.message = "serving",
                 .fields = {{"game", flags.game().type().name},
                            {"ticks_per_second", options.tick_rate.hertz()},
                            {"threads", server.metrics().value("tactus_tick_threads")},
                            {"access", options.keys.empty() ? "open" : "tokens"}}};
  if (!options.backend.empty()) entry.fields.push_back({"backend", "http://" + server.backend_address()});
  if (const auto web = server.web_address(); !web.empty())
    entry.fields.push_back({"web", web.substr(0, web.find('#'))});
  entry.fields.push_back({"listen", "udp://" + server.address()});
  entry.fields.push_back({"admin", "http://" + server.admin_address()});
  flags.log()(entry);
}

// Empty if there is to be none.
std::string find_heir(const ServeFlags& given, const Server& server, const KeyWatcher& keys) try {
  if (!is_post_url(given.heir)) return given.heir;
  const auto rooms = server.rooms().size();
  return rooms == 0 ? "" : ask_for_heir({given.heir, keys.keys().front(), given.server.server().audience, rooms});
} catch (const std::runtime_error& error) {
  given.server.log()({LogLevel::warning, "the backend has named no heir", {{"error", error.what()}}});
  return {};
}

void begin_leaving(const ServeFlags& given, Server& server, const KeyWatcher& keys) {
  const auto deadline = Clock::now() + given.drain_time;
  const auto heir = find_heir(given, server, keys);
  const auto limit = std::chrono::round<std::chrono::milliseconds>(deadline - Clock::now());
  if (!heir.empty()) return server.hand_over(heir, limit);
  server.drain(limit);
  given.server.log()({.message = "draining", .fields = {{"seconds", to_seconds(given.drain_time)}}});
}

int serve(const ServeFlags& given) {
  const auto& flags = given.server;
  const auto log = flags.log();
  if (!given.heir.empty() && flags.server().keys.empty()) throw std::invalid_argument{"--hand-over needs --key-file"};
  Signals signals{{SIGHUP, SIGPIPE}};
  KeyWatcher keys{flags.key_file(), flags.server().keys, &Server::set_keys, log};
  KeyWatcher backend_keys{flags.backend_key_file(), flags.server().backend_keys, &Server::set_backend_keys, log};
  const auto server = flags.make_server();
  server->start();
  announce_start(flags, *server);
  if (!given.heir.empty() && !flags.game().type().saves)
    log({LogLevel::warning, "no room will be handed over, as the game does not have save and load"});

  Agones agones{given.agones, *server, flags.server().stuck_after, log};
  for (bool draining = false; server->running();) {
    const auto signal = signals.next(draining ? 50ms : 1s);
    if (signal == SIGINT || (signal == SIGTERM && draining)) break;
    if (!draining && (signal == SIGTERM || agones.wants_exit())) {
      draining = true;
      agones.retire();
      begin_leaving(given, *server, keys);
    }
    keys.check(*server);
    backend_keys.check(*server);
  }
  log({.message = "stopping"});
  stop_or_exit(*server, log, [&] { agones.shut_down(); });
  return exit_done;
}

}  // namespace

Subcommand serve_command(const std::vector<GameType>& games) {
  const auto flags = std::make_shared<ServeFlags>(ServeFlags{ServerFlags{games}});
  auto options = flags->server.options();
  for (auto& option : flags->server.backend_options()) options.push_back(std::move(option));
  const auto sidecar_port = environment("AGONES_SDK_HTTP_PORT");
  options.insert(
      options.end(),
      {{"drain-seconds", "SECONDS", "25", "How long running matches get after SIGTERM",
        take_seconds(flags->drain_time, 0, 86'400)},
       {"hand-over", "HOST:PORT", "",
        "On SIGTERM, move the rooms to the server with this game address, or that a URL names",
        take(flags->heir, "HOST:PORT, or an http:// or https:// URL",
             [](const std::string& text) {
               return is_post_url(text) || is_server_address(text) ? std::optional{text} : std::nullopt;
             })},
       {"agones", "HOST:PORT", sidecar_port.empty() ? "" : "127.0.0.1:" + sidecar_port,
        "The Agones sidecar, if AGONES_SDK_HTTP_PORT does not name it", take_address(flags->agones.address)},
       flag("agones-exit", "Exit when the last room closes, and do not return to Ready", flags->agones.exit_when_empty),
       {"agones-wait", "SECONDS", "30", "How long an allocation waits for its players",
        take_seconds(flags->agones.wait, 1, 3600)}});
  return {"serve",
          "Run a server",
          flags->server.game().help(),
          std::move(options),
          [flags] { return serve(*flags); },
          [flags] { return flags->server.log(); }};
}

}  // namespace tactus
