#include "render/instant_replay.hpp"

#include <cmath>

namespace tactus {
namespace {

// Frames fall between ticks, so the history counts in parts of one. It keeps about a scene a tick.
constexpr double parts_per_tick = 256;
constexpr std::int64_t least_parts_apart = 192;
constexpr std::size_t max_kept_event_bytes = std::size_t{16} << 20U;

}  // namespace

InstantReplay::InstantReplay(const Seating& seating, Duration kept)
    : format_{seating.schema, seating.tick_rate, seating.send_rate},
      seating_{&seating},
      kept_ticks_{to_seconds(kept) * seating.tick_rate.hertz()},
      interpolator_{seating.schema} {}

void InstantReplay::add_scene(double tick, const Scene& scene) {
  const auto parts = std::llround(tick * parts_per_tick);
  if (history_.empty() || parts >= history_.newest_tick() + least_parts_apart)
    history_.add(parts, scene, std::llround((tick - kept_ticks_) * parts_per_tick));
}

void InstantReplay::add_events(double tick, std::span<const Event> events) {
  for (const auto& event : events) {
    events_.push_back({tick, event.tick, std::string{event.data}});
    event_bytes_ += sizeof(KeptEvent) + event.data.size();
  }
  for (; !events_.empty() && (events_.front().shown_at < tick - kept_ticks_ || event_bytes_ > max_kept_event_bytes);
       events_.pop_front()) {
    event_bytes_ -= sizeof(KeptEvent) + events_.front().data.size();
  }
}

InstantReplay::Moment InstantReplay::seek(double tick, double speed) {
  if (history_.empty()) return {};
  const auto parts =
      std::clamp(std::isnan(tick) ? 0 : tick * parts_per_tick, static_cast<double>(history_.oldest_tick()),
                 static_cast<double>(history_.newest_tick()));
  interpolator_.set_speed(speed / parts_per_tick);
  history_.interpolate(parts, 0, seating_->player, interpolator_);

  // They are copied, as the next live frame may drop them.
  tick = parts / parts_per_tick;
  const auto after = [&](double moment) { return std::ranges::upper_bound(events_, moment, {}, &KeptEvent::shown_at); };
  const auto before = std::exchange(sought_, tick).value_or(tick);
  const bool is_jump = tick < before || tick > before + seating_->tick_rate.hertz();
  due_copies_.assign(after(is_jump ? tick : before), after(tick));
  due_.clear();
  for (const auto& event : due_copies_) due_.push_back({event.tick, event.data});
  return {tick, due_};
}

}  // namespace tactus
