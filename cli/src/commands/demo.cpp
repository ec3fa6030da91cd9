#include <fmt/core.h>

#include "commands/bots.hpp"
#include "commands/server_flags.hpp"

namespace tactus {
namespace {

// Prints a row a second. The server's columns are for that second; the players' are for the run so far.
class LiveTable {
 public:
  explicit LiveTable(const Server& server) : server_{&server}, before_{server.metrics()} {}

  void print_row(const BotFleet& fleet) {
    if (rows_++ % 20 == 0) {
      fmt::print("\n{:>6}{:>7}{:>9}{:>9}{:>9}{:>10}{:>9}{:>9}{:>10}{:>12}{:>9}\n", "second", "rooms", "players",
                 "ticks/s", "tick ms", "overruns", "lost ms", "rtt ms", "delay ms", "judder p99", "starved");
    }
    const auto now = server_->metrics();
    const auto gain = [&](const char* name) { return now.value(name) - before_.value(name); };
    const auto per = [&](const char* name, const char* unit) { return gain(unit) > 0 ? gain(name) / gain(unit) : 0; };
    const auto report = fleet.report();
    const auto& seen = report.smoothness;
    const auto once_warm = [&](const std::string& cell) { return seen.frames > 0 ? cell : "-"; };

    fmt::print("{:>6.0f}{:>7}{:>9}{:>9.1f}{:>9.3f}{:>10}{:>9.0f}{:>9.1f}{:>10}{:>12}{:>9}\n",
               to_seconds(Clock::now() - start_), now.value("tactus_rooms"), now.value("tactus_clients"),
               per("tactus_ticks_total", "tactus_elapsed_seconds_total"),
               1000 * per("tactus_tick_duration_seconds_sum", "tactus_tick_duration_seconds_count"),
               gain("tactus_tick_overruns_total"), 1000 * gain("tactus_lost_seconds_total"),
               1000 * report.median_round_trip_seconds,
               once_warm(fmt::format("{:.1f}", 1000 * seen.mean_delay_seconds())),
               once_warm(fmt::format("{:.2f}%", 100 * seen.judder.at(0.99))),
               once_warm(fmt::format("{:.2f}%", 100 * seen.starved_share())));
    static_cast<void>(std::fflush(stdout));
    before_ = now;
  }

 private:
  const Server* server_;
  Metrics before_;
  TimePoint start_ = Clock::now();
  int rows_ = 0;
};

struct DemoFlags {
  ServerFlags server;
  FleetFlags bots;
};

int run_demo(DemoFlags& flags) {
  Signals stop;
  const auto server = flags.server.make_server();
  server->start();
  const auto& options = flags.server.server();
  flags.bots.fleet.games = {flags.server.game().type()};
  flags.bots.fleet.client = bot_clients({.server = server->address()}, options.keys, options.audience);
  fmt::print("{} bots are playing {} on udp://{}. Status: http://{}/ Ctrl-C ends it.\n", flags.bots.count.value(),
             flags.server.game().type().name, server->address(), server->admin_address());
  if (const auto web = server->web_address(); !web.empty())
    fmt::print("Join them at {}/\n", web.substr(0, web.find('#')));

  LiveTable table{*server};
  const auto report = play(flags.bots, stop, [&](const BotFleet& fleet) { table.print_row(fleet); });
  fmt::print("\n");
  print_summary(report);
  static_cast<void>(std::fflush(stdout));
  stop_or_exit(*server, flags.server.log());
  return judge(report);
}

}  // namespace

Subcommand demo_command(const std::vector<GameType>& games) {
  // Free ports, so that a demo runs beside a server.
  const ServerFlags server{games, {.listen = "127.0.0.1:0", .admin = "127.0.0.1:0"}, LogLevel::warning};
  const auto flags = std::make_shared<DemoFlags>(DemoFlags{server, {}});
  auto options = flags->bots.options("20");
  for (auto& option : flags->server.options()) options.push_back(std::move(option));
  return {"demo",
          "Run a server and bots in one process, with a live table",
          flags->server.game().help(),
          std::move(options),
          [flags] { return run_demo(*flags); },
          [flags] { return flags->server.log(); }};
}

}  // namespace tactus
