#include "commands/server_flags.hpp"

#include <cstdlib>

#include "commands/web_flags.hpp"
#include "net/address.hpp"
#include "platform/crash_report.hpp"
#include "platform/process.hpp"
#include "runtime/open_addresses.hpp"
#include "settings/post_url.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

std::optional<Mode> parse_mode(std::string_view text) {
  if (text == "snapshot") return Mode::snapshot;
  return text == "lockstep" ? std::optional{Mode::lockstep} : std::nullopt;
}

std::optional<EmptyRooms> parse_empty_rooms(std::string_view text) {
  if (text == "close") return EmptyRooms::close;
  if (text == "run") return EmptyRooms::run;
  return text == "sleep" ? std::optional{EmptyRooms::sleep} : std::nullopt;
}

std::optional<std::uint64_t> parse_mebibytes(std::string_view text) {
  const auto number = parse_number<double>(text);
  return number && *number >= 0.01 && *number <= 1e9 ? std::optional{static_cast<std::uint64_t>(*number * (1U << 20U))}
                                                     : std::nullopt;
}

std::optional<std::vector<std::size_t>> parse_cpus(std::string_view text) {
  std::vector<std::size_t> cpus;
  for (std::size_t at = 0; at <= text.size();) {
    const auto item = text.substr(at, text.find(',', at) - at);
    const auto first = parse_number<std::size_t>(trim(item.substr(0, item.find('-'))));
    const auto last = parse_number<std::size_t>(trim(item.substr(item.find('-') + 1)));
    if (!first || !last || *first > *last || *last > 1023 || cpus.size() + *last - *first >= 64) return std::nullopt;
    for (auto cpu = *first; cpu <= *last; ++cpu) cpus.push_back(cpu);
    at += item.size() + 1;
  }
  return cpus;
}

}  // namespace

std::vector<Option> ServerFlags::options() {
  auto options = game_.options();
  options.insert(
      options.end(),
      {
          {"mode", "MODE", server_.mode == Mode::snapshot ? "snapshot" : "lockstep",
           "What is sent: snapshot or lockstep", take(server_.mode, "snapshot or lockstep", parse_mode)},
          {"listen", "HOST:PORT", server_.listen, "The game port, UDP", take_address(server_.listen)},
          {"admin", "HOST:PORT", server_.admin, "The port for metrics and health, HTTP", take_address(server_.admin)},
          {"tick-rate", "RATE", default_text(server_.tick_rate), "Ticks a second, such as 59.94 or 60000/1001",
           take_rate(server_.tick_rate)},
          {"send-rate", "RATE", "", "Updates a second (the tick rate)", take_rate(server_.send_rate)},
          {"max-catch-up", "TICKS", default_text(server_.max_catch_up), "The most ticks made up after a stall",
           take_number<std::int64_t>(server_.max_catch_up, 1, 1000)},
          flag("merge-catch-up", "Make them up in one long step", server_.merge_catch_up),
          {"room-size", "N", default_text(server_.room_size), "Players a room",
           take_number<std::size_t>(server_.room_size, 1, max_room_size)},
          {"max-spectators", "N", default_text(server_.max_spectators), "Spectators a room",
           take_number<std::size_t>(server_.max_spectators, 0, max_room_size)},
          {"spectator-delay", "SECONDS", default_text(server_.spectator_delay), "How far they are kept behind",
           take_seconds(server_.spectator_delay, 0, 300)},
          {"chat-per-minute", "N", default_text(server_.chat_per_minute), "Chat messages a player; 0 for no chat",
           take_number<std::size_t>(server_.chat_per_minute, 0, 1200)},
          {"max-rooms", "N", default_text(server_.max_rooms), "Rooms open at once",
           take_number<std::size_t>(server_.max_rooms, 1, 100'000)},
          {"max-load", "SHARE", default_text(server_.max_load),
           "Open no room on a tick thread that is busier; 1 for no limit", take_number(server_.max_load, 0.05, 1.0)},
          {"player-bytes-per-second", "N", default_text(server_.player_bytes_per_second),
           "The budget for each player's snapshots",
           take_number<std::size_t>(server_.player_bytes_per_second, 4000, 1'000'000'000)},
          {"threads", "N", "", "Tick threads (the usable processors less one, from 1 to 16)",
           take_number<std::size_t>(server_.threads, 1, 64)},
          {"pin-cpus", "LIST", "", "Run the tick threads on these CPUs, such as 2,3 or 4-7",
           take(server_.pin_cpus, "up to 64 CPUs from 0 to 1023, such as 2,3 or 4-7", parse_cpus), Option::Arity::list},
          {"realtime-priority", "N", default_text(server_.realtime_priority),
           "SCHED_FIFO for the tick threads, from 1 to 99; 0 for none", take_number(server_.realtime_priority, 0, 99)},
          {"workers", "N", default_text(server_.workers), "Threads for the game's jobs",
           take_number<std::size_t>(server_.workers, 1, 64)},
          {"record", "DIR", "", "Record each match to a file in this folder", take_text(server_.record)},
          {"record-limit-mib", "N", default_text(server_.record_limit_bytes >> 20U),
           "Stop recording while the folder holds this much",
           take(server_.record_limit_bytes, "a number from 0.01 to 1000000000", parse_mebibytes)},
          {"key-file", "FILE", "", "Secrets that join tokens are signed with",
           [this](const std::string& path) { take_key_file(server_.keys)(key_file_ = path); }},
          {"audience", "NAME", "", "What tokens must name in `aud`", take_text(server_.audience)},
          {"token-leeway", "SECONDS", default_text(server_.token_leeway),
           "How long a token is admitted after it has expired", take_seconds(server_.token_leeway, 0, 3600)},
          flag("open", "Let anyone join without a token, on any address", server_.open),
          flag("one-seat-per-player", "End a player's seat when they are seated in another room",
               server_.one_seat_per_player),
          {"client-timeout", "SECONDS", default_text(server_.client_timeout), "How long a client may be silent",
           take_seconds(server_.client_timeout, 2, 3600)},
          {"seat-grace", "SECONDS", default_text(server_.seat_grace), "How long its seat is then held",
           take_seconds(server_.seat_grace, 0, 3600)},
          {"max-datagram-bytes", "N", default_text(server_.max_datagram_bytes), "Lower it for tunnels",
           take_number<std::size_t>(server_.max_datagram_bytes, smallest_datagram_limit_bytes, largest_datagram_bytes)},
          {"receive-buffer-bytes", "N", default_text(server_.receive_buffer_bytes),
           "What each socket asks of the kernel",
           take_number<std::size_t>(server_.receive_buffer_bytes, 16'384, 1U << 30U)},
          {"stuck-after", "SECONDS", default_text(server_.stuck_after), "A step this long fails /healthz",
           take_seconds(server_.stuck_after, 0.2, 3600)},
          {"log-format", "FORMAT", log_format_, "text or json", take_choice(log_format_, {"text", "json"})},
          {"log-level", "LEVEL", std::string{log_level_name(log_level_)},
           "The least that is logged: info, warning or error",
           take(log_level_, "info, warning or error", parse_log_level)},
      });
  for (auto& option : web_options(server_.web)) options.push_back(std::move(option));
  return options;
}

std::vector<Option> ServerFlags::backend_options() {
  const auto take_url = [](std::string& url) {
    return take(url, "an http:// or https:// URL",
                [](const std::string& text) { return is_post_url(text) ? std::optional{text} : std::nullopt; });
  };
  return {
      {"result-url", "URL", "", "Where to post how each room ended", take_url(server_.result_url)},
      {"post-url", "URL", "", "Where a game's posts go during a match", take_url(server_.post_url)},
      {"data-dir", "DIR", "", "Keep undelivered results and posts, saves and sleeping rooms in this folder",
       take_text(server_.data_dir)},
      {"empty-rooms", "WHAT", "close", "What a named room does while it is empty: close, run or sleep",
       take(server_.empty_rooms, "close, run or sleep", parse_empty_rooms)},
      flag("recover", "Log the rooms to that folder, and reopen them after a crash", server_.recover),
      {"checkpoint-seconds", "SECONDS", default_text(server_.checkpoint_interval),
       "How often it writes a room's whole state", take_seconds(server_.checkpoint_interval, 1, 60)},
      flag("accept-rooms", "Take the rooms that servers with the same key hand over", server_.accept_rooms),
      {"public-address", "HOST:PORT", "", "Where those rooms' players reach this server, if not where that server does",
       take(server_.public_address, "HOST:PORT, such as 203.0.113.9:7777",
            [](const std::string& text) { return is_server_address(text) ? std::optional{text} : std::nullopt; })},
      {"backend", "HOST:PORT", "", "The port for the backend API, HTTP", take_address(server_.backend)},
      {"backend-key-file", "FILE", "", "Secrets that its requests are signed with, if not those of --key-file",
       [this](const std::string& path) { take_key_file(server_.backend_keys)(backend_key_file_ = path); }},
  };
}

std::unique_ptr<Server> ServerFlags::make_server() const {
  const bool has_keys = !server_.keys.empty();
  if (has_keys && server_.open) throw std::invalid_argument{"--open and --key-file exclude each other"};
  if (server_.merge_catch_up && server_.mode == Mode::lockstep)
    throw std::invalid_argument{"--merge-catch-up needs --mode snapshot"};
  if (!has_keys && !server_.audience.empty()) throw std::invalid_argument{"--audience needs --key-file"};
  if (!has_keys && server_.one_seat_per_player) throw std::invalid_argument{"--one-seat-per-player needs --key-file"};
  if (!server_.backend.empty() && !has_keys && server_.backend_keys.empty())
    throw std::invalid_argument{"--backend needs --key-file or --backend-key-file"};
  if (server_.empty_rooms == EmptyRooms::sleep && server_.data_dir.empty())
    throw std::invalid_argument{"--empty-rooms sleep needs --data-dir"};
  if (!has_keys && server_.accept_rooms) throw std::invalid_argument{"--accept-rooms needs --key-file"};
  if (!server_.accept_rooms && !server_.public_address.empty())
    throw std::invalid_argument{"--public-address needs --accept-rooms"};
  if (server_.recover && server_.data_dir.empty()) throw std::invalid_argument{"--recover needs --data-dir"};
  if (server_.backend.empty() && !server_.backend_keys.empty())
    throw std::invalid_argument{"--backend-key-file needs --backend"};
  if (!server_.post_url.empty() && server_.post_url == server_.result_url)
    throw std::invalid_argument{"--post-url must differ from --result-url, where a backend takes all for results"};
  if (server_.send_rate && server_.send_rate->hertz() > server_.tick_rate.hertz()) {
    throw std::invalid_argument{"--send-rate must be from 1 to the tick rate, " +
                                number_text(server_.tick_rate.hertz())};
  }
  check_web_flags(server_.web);
  if (const auto address = address_open_by_mistake(server_)) {
    throw std::invalid_argument{"anyone could join on " + *address +
                                ". Either\n  require tokens: --key-file FILE (`keygen` prints a key), or\n"
                                "  allow that: --open"};
  }

  auto options = server_;
  options.game_options = game_.values;
  options.log = log();
  report_crashes(log().json);
  if (!options.web.listen.empty()) raise_descriptor_limit();
  return std::make_unique<Server>(game_.type(), std::move(options));
}

void stop_or_exit(Server& server, const Log& log, const std::function<void()>& after) {
  const auto result = server.stop(3s);
  if (result.stuck) log({LogLevel::error, "leaving without a clean stop", {{"error", *result.stuck}}});
  after();
  Log::flush();
  if (result.stuck) std::_Exit(exit_failed);
}

}  // namespace tactus
