#pragma once

#include <array>
#include <optional>

#include <tactus/time.hpp>

#include "timing/delay_estimator.hpp"
#include "timing/server_speed_estimator.hpp"

namespace tactus {

// Chooses the render delay, and so maps present times to game time. It aims to show what the server sent at
//
//   present − lead − target
//
// where `lead` is how early the game asks for a frame, and `target` covers the clocks' difference, the latency, and
// enough delay to ride out jitter and loss. It closes on that aim too slowly to see. Time that the server announces as
// skipped applies at once, unless the server is overloaded: then play slows to the server's own speed.
// Inside, all times are seconds from the first snapshot.
class JitterBuffer {
 public:
  // Of a snapshot, or of a sealed frame.
  struct Arrival {
    std::int64_t tick = 0;
    std::int64_t skipped = 0;
    std::optional<Duration> late;
    TimePoint time;
    bool timed = true;  // false if the time is not that of this tick's own packet
  };

  // The cost is as in ClientOptions.
  JitterBuffer(Rate tick_rate, Rate send_rate, const Arrival& first, Duration starvation_cost);

  void on_arrival(const Arrival& arrival);
  // The time that is skipped before the next tick is a pause of the game's, and no sign of overload.
  void note_pause() noexcept { after_pause_ = true; }
  // The server has begun to hold back for the link, or has ceased to. What it sent meanwhile says nothing of what
  // follows.
  void note_congestion(bool congested, TimePoint time) noexcept;

  // The tick to show: never before the last one shown, nor after the limit.
  [[nodiscard]] double advance(TimePoint now, TimePoint present, double limit_tick);

  [[nodiscard]] std::int64_t newest_tick() const noexcept { return newest_tick_; }
  // How far this tick is behind the server, besides the mean latency.
  [[nodiscard]] Duration delay(TimePoint now, double tick) noexcept;
  // Game time a second.
  [[nodiscard]] double speed() const noexcept { return 1 / timeline().stretch; }

 private:
  [[nodiscard]] double local_time(TimePoint time) const noexcept { return to_seconds(time - first_.time); }
  [[nodiscard]] double game_time(std::int64_t tick) const noexcept {
    return static_cast<double>(tick - first_.tick) / hertz_;
  }
  [[nodiscard]] Timeline timeline() const noexcept { return server_.timeline().value_or(Timeline{skipped_}); }
  [[nodiscard]] DelayEstimator& estimator() noexcept { return overloaded_ ? *overloaded_ : healthy_; }

  void on_newer_tick(const Arrival& arrival, double time);
  void skip(double seconds) noexcept;
  [[nodiscard]] double resume(double position) const noexcept;
  void follow_speed(const ServerSpeedEstimator::Sample& sample, double time);
  void settle(double until) noexcept { settled_at_ = std::max(settled_at_, until); }
  [[nodiscard]] double bound_lead(double time, double lead) noexcept;
  [[nodiscard]] double correction(double time, double error, double elapsed) noexcept;

  Arrival first_;
  double hertz_;
  double send_interval_;
  double starvation_price_;

  std::int64_t newest_tick_;
  double newest_arrival_ = 0;
  std::int64_t skipped_slots_;
  std::int64_t skipped_at_tick_;
  double skipped_ = 0;

  ServerSpeedEstimator server_;
  // An overloaded server needs another delay, which must not linger once it has recovered.
  DelayEstimator healthy_;
  std::optional<DelayEstimator> overloaded_;
  // The worst peak of the stall that the server is catching up from, and whether it has been explained otherwise.
  std::optional<DelayEstimator::Peak> stall_peak_;
  bool stall_announced_ = false;

  // The largest lead of the current second, and of the one before.
  std::array<double, 2> leads_{};
  double lead_second_ = -1;

  std::optional<double> position_;  // the game time that would be shown if all had arrived; none to jump to the aim
  bool held_ = false;               // the latest frame could not get that far
  bool after_pause_ = false;
  bool resuming_ = false;  // from a hold that lost time has ended
  std::optional<double> congested_since_;
  double settled_at_;
  double last_present_ = 0;
  double render_ = 0;  // in ticks from the first
};

}  // namespace tactus
