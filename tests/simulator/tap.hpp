#pragma once

#include <map>
#include <set>

#include <tactus/harness.hpp>

#include "util/bits.hpp"
#include "witness.hpp"

namespace tactus::simulator {

// Checks what is on the wire.
class Tap {
 public:
  void see(Direction direction, std::string_view datagram, std::size_t max_bytes) {
    require(datagram.size() <= max_bytes, "no datagram is over the limit");
    BitReader in{as_bytes(datagram)};
    const auto session = in.bits(32);
    if (session == 0 || of_earlier_servers_.contains(session)) return;
    const auto number = static_cast<std::uint16_t>(in.bits(16));
    auto& [last_number, last] = latest_[{direction, session}];
    require(last.empty() || last == datagram || number == static_cast<std::uint16_t>(last_number + 1),
            "no nonce repeats");
    last_number = number;
    last = datagram;
    if (direction == Direction::to_server) replayable = datagram;
  }

  // A new server may give out an id that a client of the last still uses, with other keys.
  void note_restart() {
    for (const auto& [stream, datagram] : latest_) of_earlier_servers_.insert(stream.second);
  }

  std::string replayable;

 private:
  std::map<std::pair<Direction, std::uint64_t>, std::pair<std::uint16_t, std::string>> latest_;
  std::set<std::uint64_t> of_earlier_servers_;
};

}  // namespace tactus::simulator
