#pragma once

#include <optional>

#include <tactus/time.hpp>

#include "util/bits.hpp"

namespace tactus {

// The slots of a room that did not become ticks, since it opened. They put game time behind the clock.
struct SkippedTime {
  std::int64_t lost = 0;
  std::int64_t paused = 0;

  [[nodiscard]] std::int64_t total() const noexcept { return lost + paused; }
  bool operator==(const SkippedTime&) const = default;
};

// Input margins are in eighths of a tick.
inline constexpr double margin_units_per_tick = 8;

// What a server packet says about time.
struct TickHeader {
  std::int64_t tick = 0;
  // Left out once the client has acknowledged a packet with the same figures.
  std::optional<SkippedTime> skipped;
  // Set while the server is behind: how long after this tick was due, with all skipped time counted, it was sent.
  std::optional<Duration> late;
  // How long before its tick the newest acknowledged packet's input arrived; negative if after.
  std::optional<std::int64_t> input_margin;

  bool operator==(const TickHeader&) const = default;
};

void write_tick_header(BitWriter& out, const TickHeader& header) noexcept;
[[nodiscard]] TickHeader read_tick_header(BitReader& in, std::int64_t near_tick) noexcept;

}  // namespace tactus
