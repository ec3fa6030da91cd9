#pragma once

#include <optional>

#include "host/datagram_socket.hpp"
#include "host/time_source.hpp"
#include "input/input_codec.hpp"
#include "outbox/outbox.hpp"
#include "placement/placement_link.hpp"
#include "session/resume_tickets.hpp"
#include "session/session_table.hpp"
#include "session/signposts.hpp"
#include "settings/settings.hpp"
#include "telemetry/counters.hpp"
#include "telemetry/telemetry.hpp"
#include "util/token_bucket.hpp"

namespace tactus {

// All that a shard needs from outside. A tick thread gives it the real things, and the harness simulates the first two.
struct ShardHost {
  TimeSource& time;
  DatagramSocket& socket;
  PlacementLink& placement;
  Outbox& outbox;
  Telemetry& telemetry;
};

// What the rooms and seats of one shard share.
struct ShardContext : ShardHost {
  const Settings& settings;
  std::size_t max_rooms = 0;  // this shard's share
  Entropy entropy;
  SessionTable sessions;
  ResumeTickets tickets;
  Signposts signposts{[this](const Route& route, Bytes datagram) { send(route, datagram); }};
  Counters counters;
  std::optional<TimePoint> drain_deadline;
  // For all bulk transfers together: about a fifth of the thread, and a few milliseconds at a time.
  TokenBucket piece_budget{24'000, std::chrono::milliseconds{16}};
  InputBlock scratch_inputs;
  // One for all rooms, so that it stays in the cache.
  Scene scratch_scene{settings.game.schema};

  void send(const Route& route, Bytes datagram) {
    counters.socket.out.count(datagram.size());
    socket.send(route, datagram);
  }

  // For a client from before a crash, whose place has gone before it came back.
  void stop_awaiting(Ticket ticket, Reason reason) {
    if (reason == Reason::moved) reason = Reason::timed_out;  // the heir keeps its seat by name alone
    tickets.let_lapse(ticket, reason, time.now());
    placement.tell({.kind = PlacementEvent::Kind::left, .ticket = ticket, .reason = reason});
  }
};

}  // namespace tactus
