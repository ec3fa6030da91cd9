#pragma once

#include <map>

#include "telemetry/status.hpp"
#include "util/moment.hpp"
#include "util/ring.hpp"

namespace tactus {

// The last ten minutes of a server, a second at a time, and the last few seconds of each room.
class History {
 public:
  static constexpr Duration interval = std::chrono::seconds{1};
  static constexpr std::size_t max_samples = 600;

  // What happened since the sample before. Times of rooms are summed over the rooms.
  struct Sample {
    std::uint64_t number = 0;
    Moment::WallClock::time_point time;
    double seconds = 0;
    std::size_t rooms = 0;
    std::size_t players = 0;
    double load = 0;  // of the busiest thread
    double silence_seconds = 0;
    double elapsed_seconds = 0;
    std::array<double, cause_names.size()> lost_seconds{};
    std::array<std::uint64_t, cause_names.size()> overruns{};
    std::uint64_t ticks = 0;
    std::optional<double> mean_tick_seconds;
    std::optional<double> longest_tick_seconds;  // the upper bound of its bucket
    std::uint64_t frames = 0;
    std::uint64_t starved_frames = 0;
    std::uint64_t bytes_sent = 0;
    CountByReason refusals{};
    CountByReason disconnects{};
  };

  // One room's gains, where older ones count for less and less.
  struct RoomTrend {
    ShardStatus::Line latest;
    double run = 0;
    double lost = 0;
    double busy_seconds = 0;
    double overruns = 0;
    double frames = 0;
    double starved_frames = 0;
  };

  explicit History(Moment now) : began_{now.wall}, sampled_at_{now.time}, next_due_{now.time + interval} {}

  [[nodiscard]] Moment::WallClock::time_point began() const noexcept { return began_; }
  [[nodiscard]] bool is_due(TimePoint now) const noexcept { return now >= next_due_; }
  void add(const ServerStatus& status, Moment now);

  // Oldest first.
  [[nodiscard]] const Ring<Sample>& samples() const noexcept { return samples_; }
  // Null for a room that has opened since the latest sample.
  [[nodiscard]] const RoomTrend* trend_of(std::uint64_t room) const;

 private:
  void follow_rooms(const ServerStatus& status, double seconds);

  Moment::WallClock::time_point began_;
  Ring<Sample> samples_;
  std::uint64_t sample_count_ = 0;
  Counters counted_;
  TimePoint sampled_at_;
  TimePoint next_due_;
  std::map<std::uint64_t, RoomTrend> trends_;
};

}  // namespace tactus
