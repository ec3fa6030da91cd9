#pragma once

#include <optional>
#include <utility>

#include <tactus/client.hpp>

#include "bots/quantiles.hpp"

namespace tactus {

// What the frames of any number of clients looked like.
struct Smoothness {
  [[nodiscard]] double starved_share() const noexcept { return per_frame(static_cast<double>(starved_frames)); }
  [[nodiscard]] double mean_delay_seconds() const noexcept { return per_frame(delay_seconds); }

  std::uint64_t frames = 0;
  std::uint64_t starved_frames = 0;
  std::uint64_t uneven_frames = 0;  // not starved, but over 2% off their speed
  std::uint64_t dropped_frames = 0;
  std::uint64_t backward_frames = 0;
  double delay_seconds = 0;
  Duration longest_hold{};  // from one picture to the next that differs
  Quantiles judder;         // |Δ render time / Δ present time − 1|

 private:
  [[nodiscard]] double per_frame(double sum) const noexcept {
    return frames == 0 ? 0 : sum / static_cast<double>(frames);
  }
};

// A client's first seconds of play are left out of its figures.
inline constexpr Duration warm_up = std::chrono::seconds{3};

// Adds one client's frames to a tally.
class SmoothnessMeter {
 public:
  void observe(const Client& client, const Frame& frame, TimePoint present, std::int64_t missed, Smoothness& tally) {
    if (client.state() != ClientState::playing) return;
    const auto previous = std::exchange(previous_, Sample{present, frame.render_tick()});
    if (!previous) counted_from_ = present + warm_up;
    const bool has_moved = !previous || frame.render_tick() != previous->render_tick || frame.paused();
    const auto held = present - (has_moved ? std::exchange(moved_at_, present) : moved_at_);
    if (present < counted_from_) return;
    tally.longest_hold = std::max(tally.longest_hold, held);

    const auto advance = (frame.render_tick() - previous->render_tick) / client.match()->tick_rate.hertz();
    ++tally.frames;
    tally.dropped_frames += static_cast<std::uint64_t>(missed);
    if (frame.starved()) ++tally.starved_frames;
    if (advance < 0) ++tally.backward_frames;
    tally.delay_seconds += to_seconds(frame.delay());
    const auto judder = std::abs(advance / to_seconds(present - previous->present) - 1);
    tally.judder.add(judder);
    if (judder > 0.02 && !frame.starved() && !frame.paused()) ++tally.uneven_frames;
  }

 private:
  struct Sample {
    TimePoint present;
    double render_tick;
  };

  std::optional<Sample> previous_;
  TimePoint counted_from_;
  TimePoint moved_at_;
};

}  // namespace tactus
