#pragma once

#include <cmath>

#include <tactus/client.hpp>

namespace tactus {

// A display that nobody watches. It calls a client as a game would: at each vsync, for the next one.
class DisplayClock {
 public:
  struct Shown {
    const Frame* frame = nullptr;  // null if there was only a poll
    TimePoint present;
    std::int64_t missed = 0;  // vsyncs that passed without a frame before this one
  };

  // At 0 Hz it only polls, once a tick. `phase` is from 0 to 1.
  DisplayClock(double hertz, double phase, TimePoint now) noexcept
      : draws_{hertz > 0}, hertz_{draws_ ? hertz : 60}, origin_{now + from_seconds(phase / hertz_)} {}

  [[nodiscard]] TimePoint next_call() const noexcept {
    return origin_ + from_seconds(static_cast<double>(vsync_) / hertz_);
  }

  [[nodiscard]] bool draws() const noexcept { return draws_; }

  // Call it at `next_call` or later. At 0 Hz there is still a frame if `look` asks for one, and now and then.
  Shown drive(Client& client, TimePoint now, bool look) {
    const auto missed =
        std::max<std::int64_t>(std::llround(std::floor(to_seconds(now - origin_) * hertz_)) - vsync_, 0);
    vsync_ += missed + 1;
    if (draws_) return Shown{&client.frame(next_call()), next_call(), missed};

    if (const auto* match = client.match(); match != nullptr && match->tick_rate.hertz() != hertz_) {
      origin_ = next_call();
      vsync_ = 0;
      hertz_ = match->tick_rate.hertz();
    }
    if (!look && now < next_clearing_) {
      client.poll();
      return {nullptr, now, 0};
    }
    next_clearing_ = now + std::chrono::seconds{5};  // or events would pile up
    return {&client.frame(now), now, 0};
  }

 private:
  bool draws_;
  double hertz_;
  TimePoint origin_;
  std::int64_t vsync_ = 0;
  TimePoint next_clearing_ = TimePoint::min();
};

}  // namespace tactus
