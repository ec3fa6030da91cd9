#pragma once

#include <variant>

#include "packets/redirect.hpp"
#include "peer/live_room.hpp"
#include "recording/checkpoint.hpp"

// What the two servers of a hand-over say to each other. docs/hand-over.md gives the order.
namespace tactus::peer {

// In a hello, it takes the place of a token, and names the version of all this. No JWT or ticket begins like it.
inline constexpr std::string_view token = "^hand-over-1";

// The secrets that a seat's client may resume with: one from each of the last few servers that it has met.
struct TicketSecrets {
  static constexpr std::size_t most = 3;
  static auto members(auto& self) { return std::tie(self.ticket, self.secrets); }

  std::uint64_t ticket = 0;
  std::vector<Key> secrets;
};

// From the giver.

struct Offer {
  static auto members(auto& self) { return std::tie(self.room, self.heir, self.record, self.tickets, self.when_empty); }

  std::string room;  // its name on the giver
  std::string heir;  // the address that the giver was told
  Buffer record;     // an image without its state
  std::vector<TicketSecrets> tickets;
  EmptyRooms when_empty = EmptyRooms::close;
};

struct Image {
  static auto members(auto& self) { return std::tie(self.file); }

  Buffer file;
};

using Frames = FrameStretch;

// The room has stopped.
struct Final {
  static auto members(auto& self) { return std::tie(self.record, self.live, self.tickets, self.word_hash); }

  Buffer record;
  LiveRoom live;
  std::vector<TicketSecrets> tickets;
  Key word_hash{};
};

struct Commit {
  static auto members(auto& self) { return std::tie(self.word); }

  CommitWord word{};
};

// From a server that is handing over all its rooms. It has a link of its own.
struct RoomNames {
  static auto members(auto& self) { return std::tie(self.retired_hashes, self.in_use); }

  std::vector<std::uint64_t> retired_hashes;
  std::vector<std::string> in_use;  // by its rooms, awake or asleep, and by those that it has sent on
};

// From the heir.

struct Progress {
  static auto members(auto& self) {
    return std::tie(self.tick, self.why_diverged, self.public_address, self.web_address);
  }

  std::int64_t tick = 0;
  std::string why_diverged;  // if it has, it needs the final state
  std::string public_address;
  std::string web_address;
};

// It has all of the Final, and needs nothing more but the word.
struct Holding {};

// The room runs there, and is in the data folder if the heir recovers.
struct Started {
  static auto members(auto& self) { return std::tie(self.has_everybody); }

  bool has_everybody = false;  // but those who were away
};

// From either, before the commit.
struct Cancel {
  static auto members(auto& self) { return std::tie(self.why); }

  std::string why;
};

using Message = std::variant<Offer, Image, Frames, Final, Commit, RoomNames, Progress, Holding, Started, Cancel>;

// Throws std::length_error for one that is over 64 MiB.
[[nodiscard]] Buffer encode(const Message& message);
// Throws std::runtime_error.
[[nodiscard]] Message decode(Bytes bytes);

}  // namespace tactus::peer
