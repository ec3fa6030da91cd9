#pragma once

#include <optional>
#include <vector>

#include <tactus/metrics.hpp>

#include "telemetry/counters.hpp"
#include "telemetry/post_status.hpp"
#include "util/fixed_name.hpp"

namespace tactus {

struct Settings;

// How one room has fared since it opened.
struct RoomRecord {
  std::int64_t catch_up_ticks = 0;
  std::int64_t overruns = 0;
  std::optional<Cause> latest_cause;  // of an overrun
  std::optional<Cause> loss_cause;    // of the latest lost time
  Duration busy{};
  std::uint64_t frames = 0;
  std::uint64_t starved_frames = 0;
  // Those in which its own game took over a slot, and their time.
  std::int64_t long_ticks = 0;
  Duration in_long_ticks{};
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
    std::uint64_t id = 0;
  };

  Counters counters;
  std::vector<Line> rooms;
};

// The same, with what can be seen of its thread from outside.
struct ThreadStatus {
  ShardStatus shard;
  double load = 0;
  Duration silence{};  // since it last came round
  FixedName room;      // whose game it is in, if any
};

struct RecordingStatus {
  std::uint64_t whole = 0;
  std::uint64_t stopped = 0;
  std::uint64_t late = 0;  // for their results
  Duration stall{};        // for which the writer has been waiting on the disk
};

struct ImageStatus {
  std::uint64_t saves = 0;
  std::uint64_t sleeps = 0;
  std::uint64_t failed_writes = 0;
  std::uint64_t failed_loads = 0;
  std::size_t unwritten = 0;  // sleeping rooms that are only in memory
};

struct HandOverCounts {
  // As the giver.
  std::uint64_t given = 0;
  std::uint64_t stayed = 0;
  std::uint64_t unconfirmed = 0;
  // As the heir.
  std::uint64_t taken = 0;
  std::uint64_t refused = 0;
};

// How the backend API's requests have been answered.
enum class RequestOutcome : std::uint8_t { done, refused, unauthorized, failed };
inline constexpr auto request_outcome_names =
    std::to_array<std::string_view>({"done", "refused", "unauthorized", "failed"});

// The sum over a server's threads. Each one's ledger balances by itself, so they need not be read at one moment.
struct ServerStatus {
  void add(ThreadStatus thread);
  [[nodiscard]] std::vector<RoomStatus> list_rooms() const;

  std::vector<ThreadStatus> threads;
  Counters counters;
  std::size_t rooms = 0;
  std::size_t players = 0;
  std::size_t spectators = 0;
  std::optional<TimePoint> drain_deadline;
  Duration longest_silence{};
  double highest_load = 0;
  std::uint64_t suppressed_log_entries = 0;
  OutboxStatus outbox;
  RecordingStatus recordings;
  ImageStatus images;
  HandOverCounts hand_overs;
  WebCounters web;
  std::array<std::uint64_t, request_outcome_names.size()> backend_requests{};
};

[[nodiscard]] Metrics make_metrics(const Settings& settings, const ServerStatus& status);

}  // namespace tactus
