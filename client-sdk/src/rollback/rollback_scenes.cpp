#include "rollback/rollback_scenes.hpp"

#include <algorithm>
#include <cmath>

namespace tactus {
namespace {

// Nothing follows such a step until the server says so.
bool is_halted(const Simulation& simulation) noexcept {
  return simulation.tempo().paused || simulation.output().result.has_value();
}

}  // namespace

RollbackScenes::RollbackScenes(const LockstepSetup& setup)
    : LockstepSimulation{setup},
      player_{setup.seating.player},
      hertz_{room().rate.hertz()},
      delay_ticks_{to_seconds(setup.options.input_delay) * hertz_},
      copy_{setup.game, room(), setup.seating.features},
      predictor_{player_},
      budget_{room().rate, setup.options.max_rollback},
      clock_{hertz_},
      scenes_{setup.seating, room().rate.slots_in(setup.options.input_delay) + 2},
      fader_{setup.seating.schema, setup.options.correction_time},
      events_{setup.events, player_, room().rate.slots_in(setup.options.max_rollback)} {}

Tempo RollbackScenes::tempo() const noexcept {
  return predicted_.empty() ? LockstepSimulation::tempo() : copy_.get()->tempo();
}

void RollbackScenes::on_sealed(const InputFrame& frame) {
  events_.postpone(frame.tick, predictor_.sealed_actions());
  predictor_.on_sealed(frame);
}

void RollbackScenes::on_loaded() {
  roll_back(newest_tick());
  scenes_.add(*verified());
}

void RollbackScenes::before_step(const InputFrame& frame) {
  if (predicted_.empty()) {
    if (static_cast<double>(scenes_.newest_tick()) < shown_) begin_correction();
  } else if (predictor_.was_predicted(frame, predicted_.front())) {
    predicted_.pop_front();
  } else {
    ++stats_.mispredictions;
    roll_back(frame.tick);
  }
}

void RollbackScenes::after_step(Duration cost) {
  budget_.note_step(cost);
  if (static_cast<double>(newest_tick() + 1) > shown_) add_scene_if_new(*verified());
}

bool RollbackScenes::advance(Duration elapsed, bool last) {
  const bool keeps_up = LockstepSimulation::advance(elapsed, last);
  if (!last || verified() == nullptr) return keeps_up;
  has_ended_ = true;
  on_loaded();
  fader_.clear();
  events_.cancel_all();
  return keeps_up;
}

std::optional<SceneSource::RenderTime> RollbackScenes::run_ahead(RenderTime buffered, const FrameMoment& moment) {
  const auto present = moment.present;
  elapsed_seconds_ = std::max(to_seconds(present - std::exchange(last_present_, present).value_or(present)), 0.0);
  if (has_ended_) return std::nullopt;

  const bool is_verified_halt = is_halted(*verified());
  if (is_verified_halt) clock_.reset();
  const auto aim = is_verified_halt ? std::max(shown_ + elapsed_seconds_ * hertz_, buffered.tick - delay_ticks_)
                                    : moment.inputs.tick_at(present) - delay_ticks_;
  const auto wanted = clock_.advance(aim, elapsed_seconds_, moment.server_speed);
  // The jitter buffer's time is even, and stops when sealed frames do. So is a render time that it holds back.
  const auto allowance = budget_.allowance(elapsed_seconds_);
  const auto furthest = std::min(buffered.tick, static_cast<double>(buffered.newest)) + allowance;
  const auto tick = std::max(shown_, std::min(wanted, furthest));

  const auto limit = newest_tick() + std::llround(std::ceil(allowance));
  if (!is_verified_halt && has_run_all() && predictor_.can_predict() && shown_ <= static_cast<double>(limit))
    predict_for(tick, limit, moment.inputs);

  // A pause or an end may come before the tick that is shown, which then shows that.
  if (is_halted(foremost())) add_scene_if_new(foremost());
  const auto newest = scenes_.newest_tick();
  if (static_cast<double>(newest) < shown_ && !is_halted(foremost())) return std::nullopt;
  fader_.end(scenes_.at(std::min(compared_tick(), newest)));

  shown_ = std::max(shown_, std::min(tick, static_cast<double>(newest)));
  const auto depth = std::min(shown_, static_cast<double>(newest)) - static_cast<double>(newest_tick());
  stats_.rollback_depth = from_seconds(std::max(depth, 0.0) / hertz_);
  events_.show_until(shown_);
  return RenderTime{shown_, newest};
}

void RollbackScenes::predict_for(double tick, std::int64_t limit, const InputForecast& inputs) {
  const auto last = std::min<std::int64_t>(std::llround(std::floor(tick)) + 1, limit);
  const auto count = static_cast<std::size_t>(std::max<std::int64_t>(last - newest_tick(), 0));
  const auto& parts = predictor_.own_parts(std::max(count, predicted_.size()), inputs);

  // The controls for a tick that has not been sent yet may change in every frame, so those wait for a step that is due.
  const auto changed = std::ranges::mismatch(predicted_, parts, &FramePredictor::OwnPart::equals).in1;
  const auto changed_tick = newest_tick() + 1 + (changed - predicted_.begin());
  if (changed != predicted_.end() && (changed_tick <= inputs.stamp || count > predicted_.size()))
    roll_back(newest_tick() + 1);
  if (count <= predicted_.size()) return;

  try {
    step_ahead(count, tick, parts);
  } catch (const std::exception& error) {
    give_up_prediction(error.what());
  } catch (...) {
    give_up_prediction("no std::exception");
  }
}

// If the fault is the game's own and not a guess's, the verified game will meet it too, and end the session.
void RollbackScenes::give_up_prediction(std::string_view error) {
  ++stats_.prediction_errors;
  roll_back(newest_tick() + 1);
  copy_.discard();
  budget_.suspend("the predicted game threw: " + std::string{error});
}

void RollbackScenes::step_ahead(std::size_t count, double tick, const std::vector<FramePredictor::OwnPart>& parts) {
  const bool restores = predicted_.empty();
  auto overhead_from = work_time();
  if (static_cast<double>(scenes_.newest_tick()) < shown_ && !is_halted(foremost())) begin_correction();
  if (restores) {
    if (static_cast<double>(newest_tick() + 1) > shown_) add_scene_if_new(*verified());
    copy_.restore(*verified());
    predictor_.start_prediction();
  }

  for (auto& game = *copy_.get(); predicted_.size() < count && !is_halted(game);) {
    const auto cost = timed_step(game, predictor_.frame(predicted_.size()));
    budget_.note_step(cost);
    overhead_from += cost;
    predicted_.push_back(parts[predicted_.size()]);
    if (game.tick() <= furthest_predicted_) ++stats_.resimulated_steps;
    furthest_predicted_ = std::max(furthest_predicted_, game.tick());
    if (!has_given_events_of(game.tick())) events_.add_predicted(game.tick(), game.output(), predicted_.back().actions);
    if (static_cast<double>(game.tick() + 1) > tick || game.tick() == compared_tick()) add_scene_if_new(game);
  }
  if (restores) budget_.note_overhead(work_time() - overhead_from);
}

// The verified game must still be at a tick that the picture rightly followed from.
void RollbackScenes::begin_correction() {
  if (const auto* shown = scenes_.at(std::min(compared_tick(), scenes_.newest_tick())))
    fader_.begin(*shown, *verified());
}

void RollbackScenes::roll_back(std::int64_t first_wrong_tick) {
  if (first_wrong_tick <= compared_tick()) begin_correction();
  scenes_.drop_from(first_wrong_tick);
  predicted_.clear();
  events_.roll_back();
}

void RollbackScenes::add_scene_if_new(const Simulation& simulation) {
  if (simulation.tick() > scenes_.newest_tick()) scenes_.add(simulation);
}

void RollbackScenes::interpolate(double tick, double /*overshoot*/, SceneInterpolator& interpolator) {
  scenes_.interpolate(tick, 0, player_, interpolator);
  fader_.apply(interpolator, elapsed_seconds_);
}

void RollbackScenes::fill(ClientStats& stats) const noexcept {
  LockstepSimulation::fill(stats);
  stats.rollback_depth = stats_.rollback_depth;
  stats.mispredictions = stats_.mispredictions;
  stats.resimulated_steps = stats_.resimulated_steps;
  stats.prediction_errors = stats_.prediction_errors;
}

}  // namespace tactus
