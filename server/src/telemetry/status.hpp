#pragma once

#include <optional>
#include <vector>

#include <tactus/metrics.hpp>

#include "telemetry/counters.hpp"
#include "util/fixed_name.hpp"

namespace tactus {

struct Settings;

// How one room has fared since it opened.
struct RoomRecord {
  std::int64_t catch_up_ticks = 0;
  std::int64_t overruns = 0;
  std::optional<Cause> latest_cause;
  Duration busy{};
  std::uint64_t frames = 0;
  std::uint64_t starved_frames = 0;
};

// What a shard shows of itself, all read at one moment.
struct ShardStatus {
  struct Line {
    FixedName name;
    std::size_t players = 0;
    std::size_t spectators = 0;
    std::int64_t tick = 0;
    Ledger ledger;
    RoomRecord record;
  };

  void list_rooms(std::size_t thread, std::vector<RoomStatus>& list) const {
    for (const auto& [name, players, watching, tick, ledger, record] : rooms) {
      const auto cause = record.latest_cause ? cause_names[static_cast<std::size_t>(*record.latest_cause)] : "";
      list.push_back({std::string{name.view()}, thread + 1, players, watching, tick, record.catch_up_ticks, ledger,
                      record.overruns, std::string{cause}, record.busy, record.frames, record.starved_frames});
    }
  }

  Counters counters;
  std::vector<Line> rooms;
};

// The sum over a server's threads. Each one's ledger balances by itself, so they need not be read at one moment.
struct ServerStatus {
  void add(const ShardStatus& shard) noexcept {
    counters += shard.counters;
    rooms += shard.rooms.size();
    for (const auto& room : shard.rooms) {
      players += room.players;
      spectators += room.spectators;
    }
  }

  Counters counters;
  std::size_t rooms = 0;
  std::size_t players = 0;
  std::size_t spectators = 0;
  bool draining = false;
  Duration longest_silence{};
  double highest_load = 0;
  std::uint64_t suppressed_log_entries = 0;
};

[[nodiscard]] Metrics make_metrics(const Settings& settings, const ServerStatus& status);

}  // namespace tactus
