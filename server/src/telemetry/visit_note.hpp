#pragma once

#include <optional>

#include <tactus/input.hpp>
#include <tactus/log.hpp>
#include <tactus/reason.hpp>

#include "host/datagram.hpp"
#include "util/fixed_name.hpp"

namespace tactus {

// A turn in a player's visit, in a form that can be made without allocating and logged on another thread.
struct VisitNote {
  enum class Kind : std::uint8_t { joined, refused, away, resumed, followed, left, expiry_in_milliseconds };

  // Whatever is empty or unknown is left out.
  [[nodiscard]] LogEntry entry(std::string address) const;

  Kind kind = Kind::joined;
  Route route;
  FixedName room;
  FixedName player;
  std::optional<PlayerId> seat;
  Reason reason = Reason::none;
  FixedName detail;

  Duration stay{};
  std::optional<Duration> round_trip;
  std::optional<double> loss;     // of the packets to the client
  std::optional<double> starved;  // of the frames that it reported
};

}  // namespace tactus
