#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <tactus/limits.hpp>
#include <tactus/time.hpp>

#include "host/datagram.hpp"
#include "reason_table.hpp"
#include "transport/packet.hpp"

namespace tactus {

enum class Cause : std::uint8_t { game, network, other_rooms, blocked, preempted, throttled, suspended, unknown };
inline constexpr auto cause_names = std::to_array<std::string_view>(
    {"game", "network", "other_rooms", "blocked", "preempted", "throttled", "suspended", "unknown"});

[[nodiscard]] constexpr std::string_view name_of(Cause cause) noexcept {
  return cause_names[static_cast<std::size_t>(cause)];
}

enum class Phase : std::uint8_t { receive, step, publish, send, idle };
inline constexpr auto phase_names = std::to_array<std::string_view>({"receive", "step", "publish", "send", "idle"});

inline constexpr auto drop_names =
    std::to_array<std::string_view>({"malformed", "unauthenticated", "replayed", "unknown_session", "rate_limited",
                                     "receive_buffer_full", "send_failed"});

// An array that an enum indexes.
template <class Enum, class Value, std::size_t Size>
struct EnumArray {
  [[nodiscard]] Value& operator[](Enum key) noexcept { return values[static_cast<std::size_t>(key)]; }
  [[nodiscard]] const Value& operator[](Enum key) const noexcept { return values[static_cast<std::size_t>(key)]; }

  std::array<Value, Size> values{};
};

// An exact sum of durations. Nanoseconds alone would overflow after a few months of a thousand rooms.
class TimeTotal {
 public:
  TimeTotal& operator+=(Duration span) noexcept {
    rest_ += span;
    const auto carried = std::chrono::floor<std::chrono::seconds>(rest_);
    whole_ += carried;
    rest_ -= carried;
    return *this;
  }

  TimeTotal& operator+=(const TimeTotal& other) noexcept {
    whole_ += other.whole_;
    return *this += other.rest_;
  }

  [[nodiscard]] double seconds() const noexcept { return static_cast<double>(whole_.count()) + to_seconds(rest_); }

 private:
  std::chrono::seconds whole_{};
  Duration rest_{};
};

inline constexpr auto time_bounds =
    std::to_array({0.000025, 0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.012,
                   0.016,    0.025,   0.05,   0.075,   0.1,    0.15,  0.25,  0.5,   1.0,   2.5});
inline constexpr auto wake_bounds =
    std::to_array({10e-6, 15e-6, 20e-6, 30e-6, 40e-6, 50e-6, 65e-6, 80e-6, 100e-6, 150e-6, 250e-6, 1e-3, 4e-3});

template <const auto& Bounds>
struct HistogramOf {
  static constexpr auto& bounds_seconds = Bounds;

  void observe(Duration span) noexcept {
    ++counts[static_cast<std::size_t>(std::ranges::lower_bound(bounds_seconds, to_seconds(span)) -
                                      bounds_seconds.begin())];
    sum += span;
  }

  std::array<std::uint64_t, bounds_seconds.size() + 1> counts{};
  TimeTotal sum;
};

using Histogram = HistogramOf<time_bounds>;

enum class ChatOutcome : std::uint8_t { relayed, filtered, rate_limited };
inline constexpr auto chat_outcome_names = std::to_array<std::string_view>({"relayed", "filtered", "rate_limited"});

using CountByReason = std::array<std::uint64_t, reason_table.size()>;

struct Flow {
  void count(std::size_t datagram_bytes) noexcept {
    ++datagrams;
    bytes += datagram_bytes;
  }

  std::uint64_t datagrams = 0;
  std::uint64_t bytes = 0;
};

// What the handshake server and a tick thread both count.
struct SocketCounters {
  Flow in;
  Flow out;
  EnumArray<Drop, std::uint64_t, drop_names.size()> drops;
  CountByReason refusals{};
};

// Plain numbers that one tick thread owns. Other threads see only whole copies, so every reading is consistent.
struct Counters {
  Counters& operator+=(const Counters& other) noexcept;

  SocketCounters socket;

  std::uint64_t ticks = 0;
  std::uint64_t catch_up_ticks = 0;
  EnumArray<Cause, std::uint64_t, cause_names.size()> overruns;
  EnumArray<Phase, TimeTotal, phase_names.size()> phases;
  Histogram tick_duration;
  Histogram tick_lateness;
  HistogramOf<wake_bounds> wake_lateness;

  TimeTotal elapsed;
  TimeTotal simulated;
  EnumArray<Cause, TimeTotal, cause_names.size()> lost;
  TimeTotal paused;
  TimeTotal pending;

  CountByReason disconnects{};
  CountByReason rooms_closed{};
  std::uint64_t desyncs = 0;
  std::uint64_t state_captures = 0;
  std::uint64_t resumes = 0;
  std::uint64_t clamped_values = 0;
  std::uint64_t snapshots = 0;
  std::uint64_t deferred_snapshots = 0;
  std::uint64_t congested_snapshots = 0;
  std::uint64_t congested_clients = 0;  // at this moment
  std::uint64_t stale_presses = 0;
  std::uint64_t malformed_commands = 0;
  EnumArray<ChatOutcome, std::uint64_t, chat_outcome_names.size()> chat;
  std::uint64_t dropped_posts = 0;
  std::uint64_t dropped_saves = 0;
  std::uint64_t failed_loads = 0;  // of room images, by the game
  std::uint64_t rooms_caught_up = 0;
  std::uint64_t rooms_from_image = 0;  // recovered, but without their frames
  std::uint64_t rooms_set_aside = 0;
  std::uint64_t room_moves = 0;
  std::uint64_t client_frames = 0;
  std::uint64_t client_starved_frames = 0;
  std::uint64_t client_dropped_frames = 0;
  std::uint64_t client_mispredictions = 0;
  std::uint64_t client_resimulated_steps = 0;
  Histogram client_rollback_depth;
  Histogram client_delay;
  Histogram client_round_trip;

  std::array<std::uint64_t, 2> jobs{};  // done, and failed
  std::array<double, max_game_metrics> game{};
};

// Why the gateway turned a connection away, or ended one.
enum class WebRefusal : std::uint8_t { full, address_limit, origin, host, timed_out, too_large, malformed, flood };
inline constexpr auto web_refusal_names = std::to_array<std::string_view>(
    {"full", "address_limit", "origin", "host", "timed_out", "too_large", "malformed", "flood"});

struct WebCounters {
  struct OfCarrier {
    std::uint64_t connections = 0;  // open now
    std::uint64_t opened = 0;
    Flow in;
    Flow out;
    std::uint64_t stale = 0;  // datagrams that a slow reader lost
  };

  EnumArray<Carrier, OfCarrier, carrier_names.size()> by_carrier;
  EnumArray<WebRefusal, std::uint64_t, web_refusal_names.size()> refusals;
  std::uint64_t rate_limited = 0;
  std::uint64_t queue_full = 0;
  Duration cpu{};                 // of the gateway's thread
  double certificate_expiry = 0;  // in seconds since 1970
};

}  // namespace tactus
