#include "serve.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "address.hpp"
#include "log.hpp"
#include "stop_signal.hpp"
#include "udp_socket.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

Take take_setting(GameOptions::Values& values) {
  return [&values](const std::string& text) {
    const auto equals = text.find('=');
    if (equals == std::string::npos) throw std::invalid_argument{"must be KEY=VALUE, not " + quote(text)};
    values.insert_or_assign(text.substr(0, equals), text.substr(equals + 1));
  };
}

int serve(const ServerFlags& flags) {
  StopSignal stop;
  const auto server = flags.make_server(LogLevel::info);
  server->start();
  const auto& options = flags.server();
  write_log(LogLevel::info,
            fmt::format("serving {} at {:.6g} ticks/s on udp://{}, {}; admin on http://{}", flags.game(),
                        options.tick_rate.hertz(), server->address(),
                        options.keys.empty() ? "open to anyone who can reach it" : "for holders of tokens",
                        server->admin_address()));
  while (!stop.wait(1h)) {
  }
  write_log(LogLevel::info, "stopping");
  stop_or_exit(*server);
  return exit_done;
}

}  // namespace

std::vector<Option> ServerFlags::options(const char* listen, const char* admin) {
  std::vector<std::string> names;
  for (const auto& game : *games_) names.push_back(game.name);
  return {
      {"game", "NAME", names.front(), "The game: " + list_names(*games_, &GameType::name), take_choice(game_, names)},
      {"set", "KEY=VALUE", "", "An option of the game; may be repeated", take_setting(server_.game_options),
       Option::Arity::many},
      {"mode", "MODE", "snapshot", "How state is replicated", take_choice(mode_, {"snapshot"})},
      {"listen", "HOST:PORT", listen, "The game port, UDP", take_address(server_.listen)},
      {"admin", "HOST:PORT", admin, "The port for metrics and health, HTTP", take_address(server_.admin)},
      {"tick-rate", "RATE", "60", "Ticks a second, such as 59.94 or 60000/1001", take_rate(server_.tick_rate)},
      {"send-rate", "RATE", "", "Snapshots a second (the tick rate)", take_rate(server_.send_rate)},
      {"max-catch-up", "TICKS", "5", "The most ticks made up after a stall",
       take_number<std::int64_t>(server_.max_catch_up, 1, 1000)},
      flag("merge-catch-up", "Make them up in one long step", server_.merge_catch_up),
      {"room-size", "N", "10", "Players a room", take_number<std::size_t>(server_.room_size, 1, max_room_size)},
      {"max-rooms", "N", "1000", "Rooms open at once", take_number<std::size_t>(server_.max_rooms, 1, 100'000)},
      {"threads", "N", "1", "Tick threads", take_choice(threads_, {"1"})},
      {"key-file", "FILE", "", "Secrets that join tokens are signed with", take_key_file(server_.keys)},
      {"audience", "NAME", "", "What tokens must name in `aud`", take_text(server_.audience)},
      flag("open", "Let anyone join without a token, on any address", server_.open),
      {"client-timeout", "SECONDS", "10", "How long a client may be silent",
       take_seconds(server_.client_timeout, 2, 3600)},
      {"seat-grace", "SECONDS", "20", "How long a token's seat is then held",
       take_seconds(server_.seat_grace, 0, 3600)},
      {"max-datagram-bytes", "N", "1200", "Lower it for tunnels",
       take_number<std::size_t>(server_.max_datagram_bytes, smallest_datagram_limit_bytes, largest_datagram_bytes)},
      {"stuck-after", "SECONDS", "3", "A step this long fails /healthz", take_seconds(server_.stuck_after, 0.2, 3600)},
  };
}

std::string ServerFlags::game_help() const {
  std::string help;
  for (const auto& game : *games_) {
    if (!game.options.empty()) help += fmt::format("--set, for {}:\n", game.name);
    for (const auto& option : game.options)
      help += fmt::format("  {:<30}{} ({})\n", option.name, option.help, option.fallback);
  }
  return help;
}

std::unique_ptr<Server> ServerFlags::make_server(LogLevel least_logged) const {
  const bool has_keys = !server_.keys.empty();
  if (has_keys && server_.open) throw std::invalid_argument{"--open and --key-file exclude each other"};
  if (!has_keys && !server_.audience.empty()) throw std::invalid_argument{"--audience needs --key-file"};
  if (server_.send_rate && server_.send_rate->hertz() > server_.tick_rate.hertz()) {
    throw std::invalid_argument{"--send-rate must be from 1 to the tick rate, " +
                                number_text(server_.tick_rate.hertz())};
  }
  if (!has_keys && !server_.open && !resolve_bind_host(parse_address(server_.listen)->host).loopback) {
    throw std::invalid_argument{"anyone could join on " + server_.listen +
                                ". Either\n  require tokens: --key-file FILE (`keygen` prints a key), or\n"
                                "  allow that: --open"};
  }

  auto options = server_;
  options.log = [least_logged](LogLevel level, std::string_view line) {
    if (level >= least_logged) write_log(level, line);
  };
  return std::make_unique<Server>((*games_)[find_named(*games_, game_).value()], std::move(options));
}

void stop_or_exit(Server& server) {
  const auto result = server.stop(3s);
  if (!result.stuck) return;
  write_log(LogLevel::error, "leaving without a clean stop: " + *result.stuck);
  std::_Exit(exit_failed);
}

Subcommand serve_command(const std::vector<GameType>& games) {
  const auto flags = std::make_shared<ServerFlags>(games);
  return {"serve", "Run a server", flags->game_help(), flags->options("127.0.0.1:7777", "127.0.0.1:9777"),
          [flags] { return serve(*flags); }};
}

}  // namespace tactus
