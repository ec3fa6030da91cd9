#pragma once

#include <optional>

#include <tactus/harness.hpp>
#include <tactus/random.hpp>

namespace tactus {

// A display that nobody watches. It calls a client as a game would: at each vsync, for the next one.
class DisplayClock {
 public:
  struct Shown {
    const Frame* frame = nullptr;  // null if there was only a poll
    bool drawn = false;
    TimePoint present;
    std::int64_t missed = 0;  // vsyncs that passed without a frame before this one
  };

  // At 0 Hz it only polls, once a tick.
  DisplayClock(double hertz, const DisplayQuirks& quirks, std::uint64_t seed, TimePoint now);

  [[nodiscard]] TimePoint next_call() const noexcept { return time_of(vsync_) + noise_; }

  // Call it at `next_call` or later. At 0 Hz there is still a frame if `look` asks for one, and now and then.
  Shown drive(Client& client, TimePoint now, bool look);

 private:
  [[nodiscard]] TimePoint time_of(double seconds) const noexcept { return origin_ + from_seconds(seconds); }
  void move_to_next_vsync() noexcept;
  Shown draw_paced(Client& client, TimePoint stamp, TimePoint now, std::int64_t missed);
  Shown poll(Client& client, TimePoint now, bool look);

  bool draws_;
  double hertz_;
  DisplayQuirks quirks_;
  Random random_;
  TimePoint origin_;
  double vsync_ = 0;  // in seconds from the origin
  Duration noise_{};  // of its stamp
  std::optional<FramePacer> pacer_;
  TimePoint next_clearing_ = TimePoint::min();
};

}  // namespace tactus
