#include "render/view.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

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

View::View(const Seating& seating, const ClientOptions& options)
    : seating_{&seating},
      overshoot_ticks_{to_seconds(options.max_extrapolation) * seating.tick_rate.hertz()},
      starvation_cost_{options.starvation_cost},
      interpolator_{seating.schema},
      replay_{options.replay_time > Duration{} ? std::make_unique<InstantReplay>(seating, options.replay_time)
                                               : nullptr} {}

void View::note_arrival(const JitterBuffer::Arrival& arrival) {
  if (jitter_buffer_) return jitter_buffer_->on_arrival(arrival);
  jitter_buffer_.emplace(seating_->tick_rate, seating_->send_rate, arrival, starvation_cost_);
}

const Frame& View::frame(SceneSource& source, const FrameMoment& moment, bool last) {
  if (!jitter_buffer_ || !source.has_whole_scene()) return with_events_until(last ? forever : -forever);

  const auto now = moment.inputs.now;
  const auto overshoot = source.tempo().paused ? 0 : overshoot_ticks_;
  frame_.verified_tick_ = std::min(jitter_buffer_->newest_tick(), source.newest_tick());
  std::optional<SceneSource::RenderTime> time;
  if (last || !is_far_behind(source)) {
    const auto limit = static_cast<double>(frame_.verified_tick_) + overshoot;
    time = source.run_ahead({jitter_buffer_->advance(now, moment.present, limit), frame_.verified_tick_}, moment);
  }
  frame_.newest_tick_ =
      time ? time->newest : std::min(frame_.newest_tick_, static_cast<std::int64_t>(frame_.render_tick_));
  if (time) show(source, time->tick, overshoot);
  follow_tempo(source);
  frame_.delay_ = frame_.paused_ ? Duration{} : jitter_buffer_->delay(now, frame_.render_tick_);
  // An event waits for the first scene that has its outcome.
  return with_events_until(last ? forever : static_cast<double>(source.scenes_around(frame_.render_tick_).from));
}

void View::predict(SceneSource& source, const FrameMoment& moment) {
  try {
    frame_.effects_ = source.predict(frame_, interpolator_, moment);
  } catch (...) {
    find_own_entity();
    throw;
  }
  if (interpolator_.is_rearranged()) find_own_entity();
}

void View::find_own_entity() noexcept { frame_.own_entity_ = interpolator_.scene().entity_of(seating_->player); }

// The last picture stays until it has caught up, so that the player sees one jump and no fast-forward. The ticks of one
// packet come all at once, and are no such lag.
bool View::is_far_behind(const SceneSource& source) noexcept {
  if (!has_shown_) return false;
  const auto lag = static_cast<double>(jitter_buffer_->newest_tick() - source.newest_tick());
  const auto allowed_seconds = max_shown_lag_seconds + 1 / seating_->send_rate.hertz();
  catching_up_ = lag > (catching_up_ ? 0 : allowed_seconds * seating_->tick_rate.hertz());
  return catching_up_;
}

const Frame& View::final_frame(SceneSource& source) {
  const auto reached = frame_.render_tick_;
  frame_.newest_tick_ = frame_.verified_tick_ = source.newest_tick();
  show(source, static_cast<double>(frame_.newest_tick_), 0);
  frame_.render_tick_ = std::max(frame_.render_tick_, reached);  // a guess may have gone past the end
  return with_events_until(forever);
}

const Frame& View::frame_at(SceneSource& source, double tick) {
  frame_.newest_tick_ = frame_.verified_tick_ = source.newest_tick();
  show(source, tick, 0);
  follow_tempo(source);
  return with_events_until(tick);
}

const Frame& View::replay_frame(double tick) {
  if (!replay_) throw std::logic_error{"replay_frame needs a replay_time among the client's options"};
  const auto moment = replay_->seek(tick, game_speed_);
  auto& frame = replay_frame_.emplace(Frame{replay_->scene()});
  frame.own_entity_ = replay_->scene().entity_of(seating_->player);
  frame.render_tick_ = moment.tick;
  frame.events_ = frame.confirmed_events_ = moment.events;
  frame.newest_tick_ = frame_.newest_tick_;
  frame.verified_tick_ = frame_.verified_tick_;
  frame.speed_ = game_speed_;
  return frame;
}

void View::follow_tempo(const SceneSource& source) noexcept {
  const auto [paused, speed] = source.tempo();
  // Once it has reached a pause, the steps that run in it do not end it.
  frame_.paused_ = paused && (frame_.paused_ || frame_.render_tick_ >= static_cast<double>(frame_.newest_tick_));
  frame_.speed_ = frame_.paused_ ? 0 : speed * server_speed();
}

const Frame& View::with_events_until(double tick) {
  const auto& [shown, confirmed, cancelled] = events_.take_until(tick);
  frame_.effects_ = {};
  frame_.chat_ = chat_.take();
  if (replay_) replay_->add_events(frame_.render_tick_, shown);
  frame_.events_ = shown;
  frame_.confirmed_events_ = confirmed;
  frame_.cancelled_events_ = cancelled;
  return frame_;
}

void View::show(SceneSource& source, double tick, double overshoot) {
  game_speed_ = source.tempo().speed;
  interpolator_.set_speed(game_speed_);
  source.interpolate(tick, overshoot, interpolator_);
  if (replay_) replay_->add_scene(tick, interpolator_.scene());
  has_shown_ = true;
  frame_.render_tick_ = tick;
  find_own_entity();
}

}  // namespace tactus
