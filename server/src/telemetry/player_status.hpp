#pragma once

#include <optional>

#include <tactus/input.hpp>

#include "util/fixed_name.hpp"

namespace tactus {

// One player or spectator, and their link over about the last ten seconds.
struct PlayerStatus {
  enum class State : std::uint8_t { joining, playing, congested, silent, away };
  static constexpr auto state_names =
      std::to_array<std::string_view>({"joining", "playing", "congested", "silent", "away"});

  FixedName room;
  FixedName name;
  std::optional<PlayerId> seat;
  State state = State::joining;
  Duration stay{};
  std::optional<Duration> round_trip;
  std::optional<double> loss;     // of the packets to the client
  std::optional<double> starved;  // of the frames that it reported
  double bytes_per_second = 0;    // that reached it
};

}  // namespace tactus
