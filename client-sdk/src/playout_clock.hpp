#pragma once

#include <array>
#include <optional>
#include <vector>

#include <tactus/time.hpp>

#include "ring.hpp"

namespace tactus {

// Maps present times to game time:
//
//   render = present − offset − skipped
//
// `skipped` is the time that the server has announced as lost or paused, and applies at once. `offset` covers the
// clocks' difference, the latency, enough delay to ride out jitter and loss, and how early the game asks for a frame.
// It moves too slowly to see. Inside, all times are seconds from the first snapshot.
class PlayoutClock {
 public:
  struct Snapshot {
    std::int64_t tick = 0;
    std::int64_t skipped = 0;
    bool late = false;
    TimePoint arrival;
  };

  PlayoutClock(Rate tick_rate, Rate send_rate, const Snapshot& first);

  void on_snapshot(const Snapshot& snapshot);
  // The tick to show: never before the last one shown, nor after the newest that can be shown.
  [[nodiscard]] double advance(TimePoint now, TimePoint present, std::int64_t newest_shown);

  [[nodiscard]] std::int64_t newest_tick() const noexcept { return newest_tick_; }
  // How far the tick last shown is behind the server, besides the mean latency.
  [[nodiscard]] Duration delay(TimePoint now) const noexcept;

 private:
  // The offset at which a frame would just have starved, before a snapshot came.
  struct Peak {
    double time = 0;
    double offset = 0;
  };

  [[nodiscard]] double local_time(TimePoint time) const noexcept { return to_seconds(time - first_.arrival); }
  [[nodiscard]] double game_time(std::int64_t tick) const noexcept {
    return static_cast<double>(tick - first_.tick) / hertz_;
  }

  void add_peak(const Peak& peak);
  void jump(double since, double at_least);
  void retarget();
  [[nodiscard]] double bound_lead(double time, double lead) noexcept;

  Snapshot first_;
  double hertz_;
  double send_interval_;

  std::int64_t newest_tick_;
  double newest_arrival_ = 0;
  std::int64_t skipped_slots_;
  std::int64_t skipped_at_tick_;
  double skipped_ = 0;
  double mean_transit_ = 0;
  double transit_samples_ = 1;

  Ring<Peak> peaks_;
  std::vector<double> highest_;
  double target_;  // the offset that the network needs
  double retarget_at_ = 0;
  // The peaks in a row that were far above the target.
  int spike_length_ = 0;
  double spike_began_ = 0;
  // After a jump up: the target to return to, and when a peak last ruled that out.
  std::optional<double> calm_target_;
  double last_misfit_ = 0;

  // The largest lead of the current second, and of the one before.
  std::array<double, 2> leads_{};
  double lead_second_ = -1;

  std::optional<double> offset_;  // none when it is to jump to its target
  double last_present_ = 0;
  double render_ = 0;  // in ticks from the first
};

}  // namespace tactus
