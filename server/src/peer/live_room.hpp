#pragma once

#include "features/features.hpp"
#include "input/input_codec.hpp"
#include "settings/settings.hpp"
#include "transport/reassembly.hpp"

// What a running room has beyond its image: all that is under way between it and its clients. It holds no connection's
// keys, so no nonce can repeat.
namespace tactus {

struct LiveInputs {
  static auto members(auto& self) {
    return std::tie(self.waiting, self.current, self.held_through, self.known_presses, self.given_presses);
  }

  std::vector<InputChange> waiting;
  InputChange current;
  std::int64_t held_through = 0;
  PressCounters known_presses{};
  PressCounters given_presses{};
};

struct LiveCommands {
  static auto members(auto& self) { return std::tie(self.waiting, self.given, self.confirmed, self.announced); }

  std::vector<std::string> waiting;
  std::int64_t given = 0;
  std::int64_t confirmed = 0;
  std::int64_t announced = 0;
};

// Each way of replicating fills in its own.
struct LiveFeed {
  enum class Repair : std::uint8_t { needs_state, checking, asking };

  static auto members(auto& self) {
    return std::tie(self.shown_keys, self.own_keys, self.frames_offset, self.repair, self.has_started, self.epoch,
                    self.good_tick, self.bad_tick);
  }

  std::vector<EntityKey> shown_keys;  // at which the client may hold something, in order
  std::vector<EntityKey> own_keys;    // the same for its owner-only fields

  std::int64_t frames_offset = 0;
  Repair repair = Repair::needs_state;
  bool has_started = false;
  std::uint8_t epoch = 0;
  std::int64_t good_tick = 0;
  std::int64_t bad_tick = 0;
};

struct LiveSeat {
  static auto members(auto& self) {
    return std::tie(self.player, self.name, self.ticket, self.features.bits, self.failure, self.is_held,
                    self.away_slots, self.inputs, self.commands, self.outgoing, self.incoming, self.feed);
  }

  PlayerId player = 0;  // or `spectators`
  std::string name;
  std::uint64_t ticket = 0;
  Features features;
  Reason failure = Reason::none;
  bool is_held = false;
  std::int64_t away_slots = 0;
  LiveInputs inputs;
  LiveCommands commands;
  StreamPiece outgoing;
  std::vector<StreamPiece> incoming;
  LiveFeed feed;
};

struct LiveRoom {
  static auto members(auto& self) {
    return std::tie(self.seats, self.chain, self.ledger.run, self.ledger.lost, self.ledger.paused, self.settled_ns,
                    self.awaiting_slots, self.staying_slots);
  }

  std::vector<LiveSeat> seats;
  std::uint32_t chain = 0;
  Ledger ledger;
  std::int64_t settled_ns = 0;  // when its last slot ended, by its server's clock
  // For how long it still awaits the players of a save, and stays open while it is empty.
  std::int64_t awaiting_slots = 0;
  std::int64_t staying_slots = 0;
};

// Whether every number in it is one that a room of this server could have reached.
[[nodiscard]] bool is_sound(const LiveRoom& room, const Settings& settings);

}  // namespace tactus
