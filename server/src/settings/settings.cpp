#include "settings/settings.hpp"

#include <algorithm>
#include <stdexcept>

#include "crypto/jwt.hpp"
#include "messages/seating.hpp"
#include "net/address.hpp"
#include "net/web_address.hpp"
#include "platform/ip_address.hpp"
#include "schema/schema_rules.hpp"
#include "settings/post_url.hpp"
#include "transport/packet.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_threads = 64;

void require(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument{rule};
}

void check_metrics(const std::vector<GameMetric>& metrics) {
  require(metrics.size() <= max_game_metrics, "a game has at most 32 metrics");
  for (const auto& [name, help, type] : metrics) {
    const bool plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
    if (!plain || name.empty() || name.size() > max_name_bytes || name.ends_with("_total") ||
        std::ranges::count(metrics, name, &GameMetric::name) > 1) {
      throw std::invalid_argument{
          "the game's metric " + quote(name) +
          " needs a name of its own, with 1 to 64 of a to z, 0 to 9 and _, that does not end in _total"};
    }
  }
}

GameType checked(GameType game) {
  check_metrics(game.metrics);
  require(game.create != nullptr, "the game type needs a factory");
  require(!game.name.empty() && game.name.size() <= max_name_bytes, "the game's name must have 1 to 64 bytes");
  require(game.version.size() <= max_name_bytes, "the game's version must have at most 64 bytes");
  if (const auto fault = find_fault(game.schema)) throw std::invalid_argument{"the game's schema is wrong: " + *fault};
  return game;
}

void check_web(const WebOptions& web) {
  require(parse_address(web.listen).has_value(), "web.listen must be HOST:PORT, or empty");
  require(web.url.empty() || is_web_url(web.url), "web.url must be an http:// or https:// URL, or empty");
  require(web.certificate_file.empty() == web.key_file.empty(), "web.certificate_file and web.key_file go together");
  require(std::ranges::all_of(web.origins, is_web_origin),
          "each of web.origins must be like https://example.com, or *");
  require(std::ranges::all_of(web.proxies, is_proxy_network),
          "each of web.proxies must be like 10.0.0.1 or 10.0.0.0/8");
  require(web.max_connections > 0 && web.connections_per_address > 0, "the limits on web connections must be above 0");
}

ServerOptions checked(ServerOptions options) {
  const auto within = [](auto value, decltype(value) low, decltype(value) high) {
    return low <= value && value <= high;
  };
  require(parse_address(options.listen).has_value(), "listen must be HOST:PORT");
  require(options.admin.empty() || parse_address(options.admin).has_value(), "admin must be HOST:PORT, or empty");
  require(options.send_rate.value_or(options.tick_rate).hertz() <= options.tick_rate.hertz(),
          "send_rate must not be above tick_rate");
  require(within(options.max_catch_up, 1, 1000), "max_catch_up must be from 1 to 1000");
  require(!options.merge_catch_up || options.mode == Mode::snapshot, "catch-up can be merged in snapshot mode only");
  require(within(options.room_size, 1, max_room_size), "room_size must be from 1 to 1000");
  require(options.max_spectators <= max_room_size, "max_spectators must be from 0 to 1000");
  require(within(options.spectator_delay, 0s, 5min), "spectator_delay must be from 0 to 5 minutes");
  require(options.chat_per_minute <= 1200, "chat_per_minute must be from 0 to 1200");
  require(within(options.max_rooms, 1, 100'000), "max_rooms must be from 1 to 100000");
  require(within(options.client_timeout, 2s, 1h), "client_timeout must be from 2 s to an hour");
  require(within(options.seat_grace, 0s, 1h), "seat_grace must be from 0 to an hour");
  require(within(options.token_leeway, 0s, 1h), "token_leeway must be from 0 to an hour");
  require(within(options.checkpoint_interval, 1s, 1min), "checkpoint_interval must be from 1 s to a minute");
  require(within(options.stuck_after, 200ms, 1h), "stuck_after must be from 0.2 s to an hour");
  require(within(options.max_datagram_bytes, smallest_datagram_limit_bytes, largest_datagram_bytes),
          "max_datagram_bytes must be from 900 to 1200");
  require(options.threads <= max_threads, "threads must be from 0 to 64");
  require(within(options.workers, 1, max_threads), "workers must be from 1 to 64");
  require(options.pin_cpus.size() <= max_threads &&
              std::ranges::all_of(options.pin_cpus, [](auto cpu) { return cpu < 1024; }),
          "pin_cpus must hold at most 64 CPUs, each from 0 to 1023");
  require(within(options.realtime_priority, 0, 99), "realtime_priority must be from 0 to 99");
  require(within(options.max_load, 0.05, 1), "max_load must be from 0.05 to 1");
  require(options.player_bytes_per_second >= 4000, "player_bytes_per_second must be at least 4000");
  require(within(options.receive_buffer_bytes, 16'384, 1U << 30U), "receive_buffer_bytes must be from 16384 to 2^30");
  check_keys(options.keys);
  require(options.keys.empty() || !options.open, "an open server has no keys: give one or the other");
  require(options.audience.empty() || !options.keys.empty(), "an audience needs keys");
  require(!options.one_seat_per_player || !options.keys.empty(), "one_seat_per_player needs keys");
  require(options.result_url.empty() || is_post_url(options.result_url), "result_url must be an HTTP URL, or empty");
  require(options.post_url.empty() || is_post_url(options.post_url), "post_url must be an HTTP URL, or empty");
  require(options.post_url.empty() || options.post_url != options.result_url,
          "posts need a URL of their own, as a backend takes all that reaches the result URL for a result");
  require(options.backend.empty() || parse_address(options.backend).has_value(), "backend must be HOST:PORT, or empty");
  require(options.public_address.empty() || is_server_address(options.public_address),
          "public_address must be HOST:PORT, or empty");
  check_keys(options.backend_keys);
  require(options.backend.empty() || !options.keys.empty() || !options.backend_keys.empty(),
          "the backend API needs keys or backend_keys");
  if (options.web.listen.empty()) return options;

  check_web(options.web);
  // For all clients, as those of a room share encodings, and a session may change its transport at any moment.
  options.max_datagram_bytes = std::min(options.max_datagram_bytes, largest_web_datagram_bytes);
  return options;
}

// Where no client simulates, a correction that changes the saved state strands nobody, and need not be declared.
Features room_features_for(const GameType& game, Mode mode) {
  const auto declared = features_declared_by(game);
  return mode == Mode::snapshot && game.schema.max_rewind > Duration{}
             ? declared.with(Feature::rewind_generations).with(Feature::drawn_ticks).with(Feature::compact_rewind)
             : declared;
}

}  // namespace

void check_keys(const std::vector<std::string>& keys) {
  require(keys.size() <= max_keys, "keys must hold at most four secrets");
  require(std::ranges::all_of(keys, [](const auto& key) { return key.size() >= min_key_bytes; }),
          "each key needs at least 32 characters");
}

// With its hashes, it has to fit in a redirect.
bool is_web_url(const std::string& text) { return text.size() <= 256 && WebUrl::parse(text); }

bool is_web_origin(const std::string& text) {
  const auto url = WebUrl::parse(text);
  return text == "*" || (url && url->path.empty());
}

bool is_proxy_network(const std::string& text) { return IpNetwork::parse(text).has_value(); }

Settings::Settings(GameType game_type, ServerOptions server_options)
    : game{checked(std::move(game_type))},
      options{checked(std::move(server_options))},
      threads{std::max<std::size_t>(options.threads, 1)},
      game_options{game.options, options.game_options},
      room_features{room_features_for(game, options.mode)},
      client_features{features_needed_by(game.schema).bits | (is_lockstep() ? room_features.bits : 0)},
      slot{options.tick_rate.span_of(1)},
      send_rate{options.send_rate.value_or(options.tick_rate)},
      snapshot_format{game.schema, options.tick_rate, send_rate, FieldSet::for_everybody},
      commands{game.schema.commands},
      input_format{game.schema} {
  if (has_owner_only_fields(game.schema))
    owner_format.emplace(game.schema, options.tick_rate, send_rate, FieldSet::for_owner);
  const auto require_saving = [this](bool is_used, const std::string& use) {
    if (is_used && !game.saves)
      throw std::invalid_argument{use + " needs save and load, which the game " + game.name + " does not have"};
  };
  require_saving(is_lockstep(), "lockstep");
  require_saving(!options.record.empty(), "recording");
  require_saving(options.empty_rooms == EmptyRooms::sleep, "a sleeping room");
  // The rest is for the names of the room and the game, and the match's claims.
  const Seating seating{.schema = game.schema, .origin = Origin{.options = game_options.values()}};
  require(encode(seating).size() + 4096 <= max_seating_bytes, "the game's schema and options are larger than 252 KiB");
}

}  // namespace tactus
