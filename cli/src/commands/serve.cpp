#include "commands/key_watcher.hpp"
#include "commands/server_flags.hpp"
#include "fleet/agones.hpp"
#include "platform/process.hpp"
#include "platform/signals.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

struct ServeFlags {
  ServerFlags server;
  Duration drain_time{};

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
  entry.fields.push_back({"listen", "udp://" + server.address()});
  entry.fields.push_back({"admin", "http://" + server.admin_address()});
  flags.log()(entry);
}

int serve(const ServeFlags& given) {
  const auto& flags = given.server;
  const auto log = flags.log();
  Signals signals{{SIGHUP, SIGPIPE}};
  KeyWatcher keys{flags.key_file(), flags.server().keys, &Server::set_keys, log};
  KeyWatcher backend_keys{flags.backend_key_file(), flags.server().backend_keys, &Server::set_backend_keys, log};
  const auto server = flags.make_server();
  server->start();
  announce_start(flags, *server);

  Agones agones{given.agones, *server, flags.server().stuck_after, log};
  for (bool draining = false; server->running();) {
    const auto signal = signals.next(draining ? 50ms : 1s);
    if (signal == SIGINT || (signal == SIGTERM && draining)) break;
    if (!draining && (signal == SIGTERM || agones.wants_exit())) {
      draining = true;
      server->drain(given.drain_time);
      log({.message = "draining", .fields = {{"seconds", to_seconds(given.drain_time)}}});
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
