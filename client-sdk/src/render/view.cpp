#include "render/view.hpp"

#include <algorithm>
#include <limits>

namespace tactus {
namespace {

constexpr double forever = std::numeric_limits<double>::max();
// A source that is further behind what has arrived is a simulation that is catching up after a pause.
constexpr double max_shown_lag_seconds = 0.1;

}  // namespace

Match match_of(const Seating& seating) {
  return {seating.room, seating.player,       seating.tick_rate, seating.schema,
          seating.game, seating.game_version, mode_of(seating)};
}

View::View(const Seating& seating, Duration max_extrapolation)
    : seating_{&seating},
      overshoot_ticks_{to_seconds(max_extrapolation) * seating.tick_rate.hertz()},
      interpolator_{seating.schema} {}

void View::note_arrival(const JitterBuffer::Arrival& arrival) {
  if (jitter_buffer_) return jitter_buffer_->on_arrival(arrival);
  jitter_buffer_.emplace(seating_->tick_rate, seating_->send_rate, arrival);
}

const Frame& View::frame(SceneSource& source, TimePoint now, TimePoint present, bool last) {
  if (!jitter_buffer_) {
    frame_.events_ = events_.take_until(last ? forever : -forever);
    return frame_;
  }

  if (!last && is_far_behind(source)) {
    frame_.newest_tick_ = std::min(frame_.newest_tick_, static_cast<std::int64_t>(frame_.render_tick_));
  } else {
    frame_.newest_tick_ = std::min(jitter_buffer_->newest_tick(), source.newest_tick());
    show(source, jitter_buffer_->advance(now, present, static_cast<double>(frame_.newest_tick_) + overshoot_ticks_),
         overshoot_ticks_);
  }
  frame_.delay_ = jitter_buffer_->delay(now);
  frame_.speed_ = jitter_buffer_->speed();
  frame_.events_ = events_.take_until(last ? forever : frame_.render_tick_);
  return frame_;
}

// The last picture stays until it has caught up, so that the player sees one jump and no fast-forward.
bool View::is_far_behind(const SceneSource& source) noexcept {
  if (!has_shown_) return false;
  const auto lag = static_cast<double>(jitter_buffer_->newest_tick() - source.newest_tick());
  catching_up_ = lag > (catching_up_ ? 0 : max_shown_lag_seconds * seating_->tick_rate.hertz());
  return catching_up_;
}

const Frame& View::final_frame(SceneSource& source) {
  const auto reached = frame_.render_tick_;
  frame_.newest_tick_ = source.newest_tick();
  show(source, static_cast<double>(frame_.newest_tick_), 0);
  frame_.render_tick_ = std::max(frame_.render_tick_, reached);  // an extrapolation may have gone past the end
  frame_.events_ = events_.take_until(forever);
  return frame_;
}

const Frame& View::frame_at(SceneSource& source, double tick) {
  frame_.newest_tick_ = source.newest_tick();
  show(source, tick, 0);
  frame_.events_ = events_.take_until(tick);
  return frame_;
}

void View::show(SceneSource& source, double tick, double overshoot) {
  source.interpolate(tick, overshoot, interpolator_);
  has_shown_ = true;
  frame_.render_tick_ = tick;
  frame_.own_entity_ = interpolator_.scene().entity_of(seating_->player);
}

}  // namespace tactus
