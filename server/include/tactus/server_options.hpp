#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <tactus/game.hpp>
#include <tactus/log.hpp>
#include <tactus/reason.hpp>
#include <tactus/time.hpp>

namespace tactus {

struct ClosedRoom {
  std::string room;
  Reason reason = Reason::none;  // match_over, room_empty, room_crashed, server_stopped or closed_by_backend
  std::string result;            // what the game gave to `end_match`
  std::string error;             // what the game threw
  Ledger ledger;                 // final, so nothing is pending
  std::string recording;         // the path of its file, which is written by now; empty if there is none
  std::string match_id;          // unique, where a room's name may be used again
  std::string private_result;
};

// What a game gave to `post_to_backend`, or the news that its room has come to this server.
struct MatchPost {
  std::string room;
  std::string match_id;
  std::int64_t number = 0;  // in its match, from 1
  std::int64_t tick = 0;
  std::string data;
  std::string moved_to;  // for that news, which has no data: this server's game address
};

// Where a lockstep client's simulation left the server's.
struct Desync {
  std::string room;
  std::string player;
  std::int64_t tick = 0;  // the first whose state differs
  std::string part;       // the first part of that state that differs; if empty, the tick is only an upper bound
};

// What a room that has a name does once its last seat is given up.
enum class EmptyRooms : std::uint8_t {
  close,
  run,    // it steps on, until its match ends or the server stops
  sleep,  // it waits in the data folder for its next player. It does so too when the server stops
};

// The gateway, through which browsers play.
struct WebOptions {
  // HOST:PORT, on TCP for pages and WebSocket, and on UDP for WebTransport. Empty for no gateway.
  std::string listen;
  // The folder whose files it serves. Empty for none.
  std::string root;
  // Where browsers reach it, if not there, such as https://play.example.com.
  std::string url;
  // Both in PEM, and read again when they change. Without them TCP is plain, and WebTransport has a certificate of the
  // server's own making.
  std::string certificate_file;
  std::string key_file;
  // Of the pages that may play besides its own, such as https://example.com, or * for any.
  std::vector<std::string> origins;
  // The addresses, or networks such as 10.0.0.0/8, whose X-Forwarded-For is believed.
  std::vector<std::string> proxies;
  // WebSockets and WebTransport sessions together. An address of IPv6 stands for its /64.
  std::size_t max_connections = 4096;
  std::size_t connections_per_address = 256;
};

struct ServerOptions {
  // UDP, as HOST:PORT. Port 0 picks a free one.
  std::string listen = "127.0.0.1:7777";
  // Read-only HTTP: metrics and health. Empty for none.
  std::string admin = "127.0.0.1:9777";

  // Lockstep needs a deterministic game with `save` and `load`.
  Mode mode = Mode::snapshot;
  Rate tick_rate{60};
  // Packets of state or of frames a second, at most the tick rate, which is the default.
  std::optional<Rate> send_rate;
  // The most ticks that a room makes up after a stall. The rest are lost.
  std::int64_t max_catch_up = 5;
  // Makes them up in one long step. Not in lockstep.
  bool merge_catch_up = false;

  // Tick threads, up to 64. At 0, one for each of `pin_cpus`, or else as many as the processors and the cgroup's quota
  // allow, less one, from 1 to 16.
  std::size_t threads = 0;
  // The tick threads run on these CPUs, in turn. Where that or the next is not permitted, the server warns and runs on.
  std::vector<std::size_t> pin_cpus;
  // From 1 to 99 for SCHED_FIFO; 0 for normal scheduling.
  int realtime_priority = 0;
  // Threads for the game's jobs, from 1 to 64. None is started for a game without `work`.
  std::size_t workers = 2;

  std::size_t room_size = 10;
  // Of each room, besides its players.
  std::size_t max_spectators = 10;
  std::size_t max_rooms = 1000;
  // No room opens on a tick thread that works more than this share of the time. From 0.05 to 1, which is no limit.
  double max_load = 0.8;
  // Of snapshots, from 4,000 up. Past it, entities take turns by priority. A congested link is sent less.
  std::size_t player_bytes_per_second = 256'000;
  GameOptions::Values game_options;

  // A folder for one recording a match; empty for none. It needs what lockstep needs.
  std::string record;
  // Nothing more is recorded while the recordings in the folder come to this. None is ever deleted.
  std::uint64_t record_limit_bytes = std::uint64_t{1} << 30U;

  // Up to four secrets that join tokens may be signed with. With none, anyone may join.
  std::vector<std::string> keys;
  // If given, a token must name it in `aud`.
  std::string audience;
  // Allows a server without keys to listen beyond loopback.
  bool open = false;

  // How long a client may be silent. The server's own stalls do not count.
  Duration client_timeout = std::chrono::seconds{10};
  // How long the seat of a client that timed out is held: for it to resume, or with keys, for a token with its `sub`.
  Duration seat_grace = std::chrono::seconds{20};
  // From 900 to 1,200. Lower it for tunnels.
  std::size_t max_datagram_bytes = 1200;
  // What each socket asks of the kernel, as that reports it. From 16,384 to 2^30.
  std::size_t receive_buffer_bytes = std::size_t{4} << 20U;
  // A tick thread that has not come round for this long fails the health check.
  Duration stuck_after = std::chrono::seconds{3};

  // Called once for every room, off the tick thread, when the room's jobs have ended; not when it falls asleep or
  // moves. While over 1,000 calls are waiting, no room opens.
  std::function<void(const ClosedRoom&)> on_room_closed;
  // Called on the same thread. A report is dropped if 256 are waiting.
  std::function<void(const Desync&)> on_desync;
  // Never called on a tick thread, but may be called on several others at once. Each kind of entry is limited to 250 a
  // second, after a burst of 2,500.
  std::function<void(const LogEntry&)> log;

  // How long a token is still admitted after it has expired, up to an hour. For clocks that differ.
  Duration token_leeway{};

  // Where each room's result is posted, and where the game's posts are, as http:// or https:// URLs. Empty for nowhere.
  std::string result_url;
  std::string post_url;
  // A folder that keeps both until they are delivered, the names of ended matches, saves and sleeping rooms. One
  // server at a time can use it.
  std::string data_dir;
  // Called for each post, on the thread of `on_room_closed` and before that. A post is dropped if 4,096 are waiting.
  std::function<void(const MatchPost&)> on_post;
  // HTTP: the backend API, as HOST:PORT. Empty for none.
  std::string backend;
  // Up to four secrets that its requests may be signed with. With none, they are signed with `keys`.
  std::vector<std::string> backend_keys;
  // A player who is seated in one room loses their seat in any other. It needs keys.
  bool one_seat_per_player = false;
  // Sleeping needs a `data_dir`, and a game with `save` and `load`. Automatic rooms always close.
  EmptyRooms empty_rooms = EmptyRooms::close;
  // Logs every room to the `data_dir`, and reopens those that are there at the start. It needs a game with `save` and
  // `load`; with any other, the server warns and runs without.
  bool recover = false;
  // How often it writes a room's whole state, from 1 s to a minute. A game that is not deterministic loses up to this.
  Duration checkpoint_interval = std::chrono::seconds{5};
  // Takes the rooms that servers with one of its `keys` hand over.
  bool accept_rooms = false;
  // Where their players reach this server, as HOST:PORT, if not at the address that the other server uses.
  std::string public_address;

  // How far spectators are kept behind the match, up to 5 minutes.
  Duration spectator_delay{};
  // What each player may send, in a game that has `filter_chat`, up to 1,200. At 0 there is no chat.
  std::size_t chat_per_minute = 60;

  // With a gateway, `max_datagram_bytes` is at most 1,150, for all clients.
  WebOptions web;
};

}  // namespace tactus
