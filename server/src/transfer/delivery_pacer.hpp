#pragma once

#include <cstddef>
#include <optional>

#include <tactus/time.hpp>

namespace tactus {

// Paces equal packets by the rate at which they are delivered. It keeps in flight what the link delivers in its least
// delay, and a share more. That share makes the rate grow until the link is full, and then stands in its queue. So the
// queue stays short, and random loss is not taken for congestion. Owns no clock.
class DeliveryPacer {
 public:
  // `slot` is the time from one call of `allowance` to the next.
  explicit DeliveryPacer(Duration slot) noexcept : slot_seconds_{to_seconds(slot)} {}

  // With the sum of the times from their sending until now.
  void on_delivered(std::size_t packets, Duration delays) noexcept;
  // How many packets may go now.
  [[nodiscard]] std::size_t allowance(TimePoint now, std::size_t in_flight) noexcept;

  // From a sending to the step that sees its acknowledgement, lately. It is 0 at first.
  [[nodiscard]] Duration delay() const noexcept { return from_seconds(delay_); }

 private:
  static constexpr double first_window = 16;

  void end_round(double seconds) noexcept;
  void start_again() noexcept;

  double slot_seconds_;
  double window_ = first_window;  // in packets
  bool in_slow_start_ = true;

  // A round is about one round trip, over which the rate and the delay are measured. All times are seconds.
  std::optional<TimePoint> round_start_;
  double delivered_ = 0;
  double delays_ = 0;
  double rate_ = 0;
  double delay_ = 0;
  std::optional<double> least_delay_;
};

}  // namespace tactus
