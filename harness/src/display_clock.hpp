#pragma once

#include <cmath>
#include <optional>

#include <tactus/client.hpp>

namespace tactus {

// A display that nobody watches. It calls a client as a game would: at each vsync, for the next one.
class DisplayClock {
 public:
  struct Shown {
    const Frame* frame;
    TimePoint present;
    std::int64_t missed;  // vsyncs that passed without a frame before this one
  };

  // At 0 Hz it only polls, once a tick. `phase` is from 0 to 1.
  DisplayClock(double hertz, double phase, TimePoint now) noexcept
      : draws_{hertz > 0}, hertz_{draws_ ? hertz : 60}, origin_{now + from_seconds(phase / hertz_)} {}

  [[nodiscard]] TimePoint next_call() const noexcept {
    return origin_ + from_seconds(static_cast<double>(vsync_) / hertz_);
  }

  // Call it at `next_call` or later.
  std::optional<Shown> drive(Client& client, TimePoint now) {
    const auto missed =
        std::max<std::int64_t>(std::llround(std::floor(to_seconds(now - origin_) * hertz_)) - vsync_, 0);
    vsync_ += missed + 1;
    if (draws_) return Shown{&client.frame(next_call()), next_call(), missed};

    if (const auto* match = client.match(); match != nullptr && match->tick_rate.hertz() != hertz_) {
      origin_ = next_call();
      vsync_ = 0;
      hertz_ = match->tick_rate.hertz();
    }
    if (now < next_clearing_) {
      client.poll();
    } else {
      client.frame(now);  // or events would pile up
      next_clearing_ = now + std::chrono::seconds{5};
    }
    return std::nullopt;
  }

 private:
  bool draws_;
  double hertz_;
  TimePoint origin_;
  std::int64_t vsync_ = 0;
  TimePoint next_clearing_ = TimePoint::min();
};

}  // namespace tactus
