#include "commands/bots.hpp"

#include <fmt/core.h>

#include <fstream>

#include <tactus/token.hpp>

#include "crypto/primitives.hpp"
#include "platform/process.hpp"
#include "platform/websocket_transport.hpp"
#include "util/json.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

struct BotsFlags {
  FleetFlags shared;
  ClientOptions client;
  std::vector<std::string> keys;
  std::string audience;
  std::string trace;
  bool json = false;
};

void take_trace(FleetOptions& fleet, const std::string& stem) try {
  fleet.link_trace = LinkTrace::read(stem);
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument{std::string{"cannot be played: "} + error.what()};
}

void print_json(const FleetReport& report) {
  auto failures = nlohmann::ordered_json::object();
  for (const auto& [ending, count] : report.failures) {
    const std::string name{name_of(ending.first)};
    failures[name] = failures.value(name, std::size_t{0}) + count;
  }
  const auto& seen = report.smoothness;
  nlohmann::ordered_json object{{"clients", report.clients},
                                {"connected", report.connected},
                                {"disconnects", report.disconnects},
                                {"frames", seen.frames},
                                {"starved_frames", seen.starved_frames},
                                {"uneven_frames", seen.uneven_frames},
                                {"dropped_frames", seen.dropped_frames},
                                {"backward_frames", seen.backward_frames},
                                {"longest_hold_ms", 1000 * to_seconds(seen.longest_hold)},
                                {"judder_p99", seen.judder.at(0.99)},
                                {"delay_ms_mean", 1000 * seen.mean_delay_seconds()},
                                {"rtt_ms_p50", 1000 * report.median_round_trip_seconds},
                                {"loss_up_mean", report.mean_loss_up},
                                {"loss_down_mean", report.mean_loss_down},
                                {"congested_share", report.congested_share},
                                {"down_bytes_per_client_second", report.down_bytes_per_client_second},
                                {"up_bytes_per_client_second", report.up_bytes_per_client_second},
                                {"commands_sent", report.commands_sent},
                                {"commands_confirmed", report.commands_confirmed},
                                {"desyncs", report.desyncs},
                                {"repairs", report.repairs},
                                {"rollback_depth_ms_mean", 1000 * report.mean_rollback_depth_seconds},
                                {"mispredictions", report.mispredictions},
                                {"resimulated_steps", report.resimulated_steps},
                                {"prediction_errors", report.prediction_errors},
                                {"resumes", report.resumes},
                                {"recoveries", report.recoveries},
                                {"hand_overs", report.hand_overs},
                                {"server_lost_seconds", report.server_lost_seconds},
                                {"failures", failures}};
  if (const auto& drill = report.drill) {
    auto& out = object["desync_drill"] = {{"changed_tick", drill->tick}};
    if (drill->reported)
      out.update({{"reported_tick", drill->reported->tick}, {"reported_part", drill->reported->part}});
    if (drill->repaired_after) out["repair_seconds"] = to_seconds(*drill->repaired_after);
  }
  fmt::print("{}\n", json_line(object));
}

int run_bots(BotsFlags& flags) {
  auto& shared = flags.shared;
  const bool has_token = !flags.client.token.empty();
  if (has_token) flags.keys.clear();
  warn_of_key_comments(flags.keys);
  if (has_token && !flags.client.room.empty())
    throw std::invalid_argument{"--room is of no use with --token, which names its room"};
  if (has_token && shared.count.value_or(1) > 1) {
    throw std::invalid_argument{"--token holds one seat, so --count must be 1; for more bots, use --key-file"};
  }
  shared.count = shared.count.value_or(has_token ? 1 : 10);
  shared.fleet.client = bot_clients(flags.client, flags.keys, flags.audience);

  std::ofstream trace;
  if (!flags.trace.empty()) {
    trace.open(flags.trace);
    if (!trace)
      throw std::invalid_argument{"--trace cannot write " + quote(flags.trace) + ": " +
                                  std::generic_category().message(errno)};
    trace << "present_seconds,render_tick,newest_tick\n";
    shared.fleet.trace = [&trace, start = Clock::now()](const Frame& frame, TimePoint present) {
      trace << fmt::format("{},{},{}\n", to_seconds(present - start), frame.render_tick(), frame.newest_tick());
    };
  }

  Signals stop;
  const auto report = play(shared, stop);
  (flags.json ? print_json : print_summary)(report);
  if (trace.is_open() && !trace.flush())
    throw std::runtime_error{"the trace " + quote(flags.trace) + " could not be written whole"};
  return judge(report);
}

}  // namespace

std::vector<Option> FleetFlags::options(const char* default_count) {
  const auto parse_display = [](const std::string& text) -> std::optional<double> {
    if (parse_number<double>(text) == 0.0) return 0.0;
    const auto rate = Rate::parse(text);
    return rate ? std::optional{rate->hertz()} : std::nullopt;
  };
  return {
      {"count", "N", default_count, *default_count != '\0' ? "Bots" : "Bots (10; with --token, 1)",
       take_number<std::size_t>(count, 1, 10'000)},
      {"seconds", "SECONDS", "", "How long to play (until Ctrl-C)", take_seconds(seconds, 0.1, 1e7)},
      {"display-hz", "RATE", default_text(fleet.display_hz), "Frames a second; 0 plays without rendering",
       take(fleet.display_hz, "0, or a rate from 1 to 1000", parse_display)},
      {"link", "NAME", "", "Adds a simulated network: lan, broadband, wifi, bad or cellular",
       take(fleet.link, "one of lan, broadband, wifi, bad, cellular", Link::named)},
      {"link-trace", "STEM", "", "Adds a recorded network, from STEM.up and STEM.down in mahimahi's format",
       [this](const std::string& stem) { take_trace(fleet, stem); }},
      {"starvation-cost", "SECONDS", default_text(fleet.starvation_cost),
       "The delay that is as bad as one starved frame in a hundred", take_seconds(fleet.starvation_cost, 0.001, 1)},
      {"seed", "N", default_text(fleet.seed), "Seeds the bots and their links", take_seed(fleet.seed)},
      {"desync-at", "SECONDS", "", "A lockstep drill: change one bit of the first bot's state",
       take_seconds(fleet.desync_at, 0, 1e7)},
      {"desync-folder", "DIR", "", "Write each desync to a file there, for the diff command",
       take_text(fleet.desync_folder)},
      {"max-rollback", "SECONDS", default_text(fleet.max_rollback), "In lockstep, how far to predict, such as 400ms",
       take_seconds(fleet.max_rollback, 0, 1)},
      {"input-delay", "SECONDS", default_text(fleet.input_delay),
       "In lockstep, how long own input always takes to show", take_seconds(fleet.input_delay, 0, 1)},
  };
}

std::function<ClientOptions(std::size_t)> bot_clients(const ClientOptions& base, const std::vector<std::string>& keys,
                                                      const std::string& audience) {
  // Two fleets with the same names would take over each other's seats.
  const auto fleet = draw<std::uint32_t>(system_entropy());
  return [=](std::size_t number) {
    auto client = base;
    client.name = fmt::format("bot-{:08x}-{}", fleet, number + 1);
    if (!keys.empty())
      client.token = mint_token(keys.front(), {.player = client.name, .room = client.room, .audience = audience});
    return client;
  };
}

FleetReport play(const FleetFlags& flags, Signals& stop, const std::function<void(const BotFleet&)>& each_second) {
  raise_descriptor_limit();  // each bot has a socket
  auto options = flags.fleet;
  options.count = flags.count.value();
  BotFleet fleet{std::move(options)};

  const auto start = Clock::now();
  const auto end = flags.seconds ? start + *flags.seconds : TimePoint::max();
  for (auto next_second = start + 1s; Clock::now() < end && !fleet.all_closed() && !stop.next({});) {
    fleet.run_until(std::min({Clock::now() + 100ms, next_second, end}));
    if (Clock::now() < next_second) continue;
    if (each_second) each_second(fleet);
    while (next_second <= Clock::now()) next_second += 1s;
  }
  fleet.finish(6s);
  auto report = fleet.report();
  if (flags.fleet.desync_at && !report.drill) {
    fmt::print(stderr, "--desync-at did nothing: it needs a lockstep server, and a bot that is playing by then\n");
  }
  return report;
}

void print_summary(const FleetReport& report) {
  const auto& seen = report.smoothness;
  fmt::print("bots         {} of {} connected, {} dropped\n", report.connected, report.clients, report.disconnects);
  if (report.connected == 0) return;
  fmt::print("commands     {} sent, {} confirmed\n", report.commands_sent, report.commands_confirmed);
  fmt::print("round trip   {:.1f} ms at the median\n", 1000 * report.median_round_trip_seconds);
  fmt::print("link         {:.1f}% lost up and {:.1f}% down; congested {:.0f}% of the time\n",
             100 * report.mean_loss_up, 100 * report.mean_loss_down, 100 * report.congested_share);
  fmt::print("server lost  {:.3f} s\n", report.server_lost_seconds);
  if (report.resumes > 0) fmt::print("resumes      {}\n", report.resumes);
  if (report.recoveries > 0) fmt::print("recoveries   {}\n", report.recoveries);
  if (report.hand_overs > 0) {
    fmt::print("hand-overs   {}; the picture held for {:.0f} ms at most\n", report.hand_overs,
               1000 * to_seconds(seen.longest_hold));
  }
  if (report.desyncs > 0) fmt::print("desyncs      {}, of which {} repaired\n", report.desyncs, report.repairs);
  if (report.mean_rollback_depth_seconds > 0) {
    fmt::print("rollback     {:.1f} ms deep; {} mispredictions, {} steps run again\n",
               1000 * report.mean_rollback_depth_seconds, report.mispredictions, report.resimulated_steps);
  }
  if (report.prediction_errors > 0)
    fmt::print("prediction   the game threw {} times; the check command may say why\n", report.prediction_errors);
  if (const auto& drill = report.drill; drill && drill->reported) {
    fmt::print("drill        changed tick {}; the server named tick {} and the part {}; repaired in {:.3f} s\n",
               drill->tick, drill->reported->tick, quote(drill->reported->part), to_seconds(*drill->repaired_after));
  }
  if (report.down_bytes_per_client_second > 0) {
    fmt::print("traffic      {:.1f} kB/s down and {:.1f} kB/s up, a client\n",
               report.down_bytes_per_client_second / 1000, report.up_bytes_per_client_second / 1000);
  }
  if (seen.frames == 0) return;
  fmt::print("frames       {}, of which {} starved and {} went back; {} dropped\n", seen.frames, seen.starved_frames,
             seen.backward_frames, seen.dropped_frames);
  fmt::print("smoothness   {:.2f}% judder at p99, {:.1f} ms of delay\n", 100 * seen.judder.at(0.99),
             1000 * seen.mean_delay_seconds());
}

int judge(const FleetReport& report) {
  for (const auto& [ending, count] : report.failures) {
    const auto& [reason, text] = ending;
    fmt::print(stderr, "{} of {} bots failed with {}: {}{}\n", count, report.clients, name_of(reason), describe(reason),
               text.empty() ? "" : " (" + quote(text) + ")");
  }
  return report.failures.empty() ? exit_done : exit_failed;
}

Subcommand bots_command(const std::vector<GameType>& games) {
  const auto flags = std::make_shared<BotsFlags>();
  flags->shared.fleet.games = games;
  auto options = flags->shared.options("");
  options.insert(options.begin(),
                 {"server", "HOST:PORT", flags->client.server, "The server, or ws://HOST:PORT for its gateway",
                  [&server = flags->client.server](const std::string& text) {
                    if (text.find("://") == std::string::npos) return take_address(server)(text);
                    if (!is_websocket_url(text))
                      throw std::invalid_argument{"must be HOST:PORT or ws://HOST:PORT, not " + quote(text)};
                    server = text;
                  }});
  options.insert(
      options.end(),
      {
          {"room", "NAME", "", "The room to join (the first with space)", take_text(flags->client.room)},
          {"key-file", "FILE", "", "Mint each bot a token with this file's first key", take_key_file(flags->keys)},
          {"audience", "NAME", "", "The `aud` of those tokens", take_text(flags->audience)},
          {"token", "JWT", "", "Join with this token", take_text(flags->client.token)},
          flag("json", "Print the result as one JSON object", flags->json),
          {"trace", "FILE", "", "Write the first bot's frames as CSV", take_text(flags->trace)},
      });
  return {"bots", "Play against a server with headless clients", "", std::move(options),
          [flags] { return run_bots(*flags); }};
}

}  // namespace tactus
