#include "render/view.hpp"

#include <algorithm>
#include <limits>

namespace tactus {
namespace {

constexpr std::size_t max_waiting_event_bytes = std::size_t{16} << 20U;
// What an event costs besides its data.
constexpr std::size_t event_overhead_bytes = 64;

// A simulation that is further behind the frames that have come is catching up after a pause.
constexpr double max_shown_lag_seconds = 0.1;

}  // namespace

Match match_of(const Seating& seating) {
  return {seating.room,
          seating.player,
          seating.tick_rate,
          seating.schema,
          seating.game,
          seating.game_version,
          seating.origin ? Mode::lockstep : Mode::snapshot};
}

View::View(const Seating& seating, const ViewOptions& options)
    : seating_{&seating},
      viewer_{options.shows_hidden ? std::nullopt : std::optional{seating.player}},
      overshoot_ticks_{to_seconds(options.max_extrapolation) * seating.tick_rate.hertz()},
      format_{seating.schema, seating.tick_rate, seating.send_rate},
      published_{seating.schema},
      interpolator_{seating.schema} {}

// Only a snapshot's last datagram counts as its arrival, so the clock allows for all of it.
void View::read_snapshot(BitReader& in, const JitterBuffer::Snapshot& timing) {
  if (replica_.read(in, timing.tick)) note_arrival(timing);
}

void View::add_scene(const Simulation& simulation) {
  const auto needed_from = std::min(static_cast<std::int64_t>(frame_.render_tick_), simulation.tick() - 1);
  simulation.publish(published_);
  simulated_.add(simulation.tick(), published_, std::max(needed_from, simulation.tick() - format_.history_ticks()));
}

void View::note_arrival(const JitterBuffer::Snapshot& timing) {
  if (clock_) return clock_->on_snapshot(timing);
  clock_.emplace(seating_->tick_rate, seating_->send_rate, timing);
}

bool View::add_event(std::int64_t tick, std::string_view data) {
  if (waiting_bytes_ > max_waiting_event_bytes) return false;
  waiting_bytes_ += data.size() + event_overhead_bytes;
  waiting_.push_back({tick, std::string{data}});
  return true;
}

bool View::add_events(std::int64_t tick, const StepOutput& output) {
  return std::ranges::all_of(output.events, [&](const StepOutput::Message& event) {
    return event.player.value_or(seating_->player) != seating_->player || add_event(tick, output.view(event.text));
  });
}

const Frame& View::frame(TimePoint now, TimePoint present, bool last) {
  if (clock_ && !last && is_far_behind()) {
    frame_.newest_tick_ = std::min(frame_.newest_tick_, static_cast<std::int64_t>(frame_.render_tick_));
  } else if (clock_) {
    frame_.newest_tick_ =
        simulated_.empty() ? clock_->newest_tick() : std::min(clock_->newest_tick(), simulated_.newest_tick());
    interpolate(clock_->advance(now, present, static_cast<double>(frame_.newest_tick_) + overshoot_ticks_));
  }
  if (clock_) {
    frame_.delay_ = clock_->delay(now);
    frame_.speed_ = clock_->speed();
  }
  constexpr auto forever = std::numeric_limits<double>::infinity();
  take_events(last ? forever : clock_ ? frame_.render_tick_ : -forever);
  return frame_;
}

// The last picture stays until then, so that the player sees one jump and no fast-forward.
bool View::is_far_behind() noexcept {
  if (simulated_.empty() || !has_interpolated_) return false;
  const auto lag = static_cast<double>(clock_->newest_tick() - simulated_.newest_tick());
  catching_up_ = lag > (catching_up_ ? 0 : max_shown_lag_seconds * seating_->tick_rate.hertz());
  return catching_up_;
}

const Frame& View::frame_at(double tick) {
  frame_.newest_tick_ = simulated_.newest_tick();
  interpolate(tick);
  take_events(tick);
  return frame_;
}

void View::interpolate(double tick) {
  if (simulated_.empty()) {
    replica_.interpolate(tick, overshoot_ticks_, interpolator_);
  } else {
    simulated_.interpolate(tick, overshoot_ticks_, viewer_, interpolator_);
  }
  has_interpolated_ = true;
  frame_.render_tick_ = tick;
  frame_.own_entity_ = interpolator_.scene().entity_of(seating_->player);
}

void View::take_events(double tick) {
  waiting_.erase(waiting_.begin(), waiting_.begin() + std::ssize(events_));
  events_.clear();
  for (const auto& event : waiting_) {
    if (static_cast<double>(event.tick) > tick) break;
    events_.push_back({event.tick, event.data});
    waiting_bytes_ -= event.data.size() + event_overhead_bytes;
  }
  frame_.events_ = events_;
}

}  // namespace tactus
