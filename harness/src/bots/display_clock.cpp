#include "bots/display_clock.hpp"

#include <cmath>
#include <numbers>

namespace tactus {
namespace {

constexpr double wander_seconds = 20;
constexpr double full_turn = 2 * std::numbers::pi;

// By Box and Muller.
double draw_normal(Random& random) noexcept {
  const auto radius = std::sqrt(-2 * std::log(1 - random.between(0, 1)));
  return radius * std::cos(random.between(0, full_turn));
}

}  // namespace

DisplayClock::DisplayClock(double hertz, const DisplayQuirks& quirks, std::uint64_t seed, TimePoint now)
    : draws_{hertz > 0},
      hertz_{draws_ ? hertz : 60},
      quirks_{quirks},
      random_{seed},
      origin_{now + from_seconds(random_.between(0, 1 / hertz_))} {
  if (!quirks.stamp_noise) return;
  using Stamps = PacerOptions::Stamps;
  const auto fixed = *quirks.stamp_noise > Duration{} ? Stamps::noisy : Stamps::vsync;
  pacer_.emplace(PacerOptions{.stamps = quirks.slowest_hz > 0 ? Stamps::variable : fixed});
}

void DisplayClock::move_to_next_vsync() noexcept {
  const auto period = 1 / (hertz_ + quirks_.wander_hz * std::sin(full_turn * vsync_ / wander_seconds));
  vsync_ += quirks_.slowest_hz > 0 ? random_.between(period, 1 / quirks_.slowest_hz) : period;
  if (pacer_) noise_ = from_seconds(to_seconds(*quirks_.stamp_noise) * draw_normal(random_));
}

DisplayClock::Shown DisplayClock::drive(Client& client, TimePoint now, bool look) {
  auto stamp = next_call();
  std::int64_t missed = 0;
  // Noise moves a call, but makes it miss nothing.
  const auto late = pacer_ && now - stamp < 10 * *quirks_.stamp_noise ? TimePoint::min() : now;
  for (move_to_next_vsync(); time_of(vsync_) <= late; move_to_next_vsync()) {
    stamp = next_call();
    ++missed;
  }
  if (!draws_) return poll(client, now, look);
  if (pacer_) return draw_paced(client, stamp, now, missed);

  const auto present = time_of(vsync_);
  const auto dropped = static_cast<std::uint32_t>(std::min<std::int64_t>(missed, UINT32_MAX));
  return {&client.frame(Pace{.present = present, .dropped = dropped}), true, present, missed};
}

DisplayClock::Shown DisplayClock::draw_paced(Client& client, TimePoint stamp, TimePoint now, std::int64_t missed) {
  const auto pace = pacer_->begin(stamp, now);
  if (pace.action != Pace::Action::draw) {
    client.poll();
    return {.present = now};
  }
  const auto& frame = client.frame(pace);
  pacer_->end(now);
  return {&frame, true, time_of(vsync_), missed};
}

DisplayClock::Shown DisplayClock::poll(Client& client, TimePoint now, bool look) {
  if (const auto* match = client.match()) hertz_ = match->tick_rate.hertz();
  if (!look && now < next_clearing_) {
    client.poll();
    return {.present = now};
  }
  next_clearing_ = now + std::chrono::seconds{5};  // or events would pile up
  return {.frame = &client.frame(now), .present = now};
}

}  // namespace tactus
