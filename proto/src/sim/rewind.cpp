#include "sim/rewind.hpp"

namespace tactus {
namespace {

// A client's picture is for its display's next refresh, and so can be a little ahead of its input.
constexpr double max_seconds_ahead = 0.05;

}  // namespace

Rewind::Rewind(const GameType& game, Rate rate, Features features)
    : schema_{game.schema},
      hertz_{rate.hertz()},
      format_{schema_, rate, rate},
      depth_ticks_{rate.slots_in(schema_.max_rewind)},
      history_{format_, features.has(Feature::rewind_generations) ? ShowBy::id : ShowBy::index},
      changes_{features.has(Feature::compact_rewind) ? std::make_unique<SceneChangeCoder>(format_) : nullptr},
      guess_{game.predict ? std::make_unique<StepGuess>(schema_, game.predict) : nullptr} {}

const Scene& Rewind::seen_by(const PlayerInput& input, const DrawnTicks* drawn, std::int64_t tick, const Tempo& tempo) {
  const auto seen = static_cast<double>(tick) - to_seconds(input.view_lag) * hertz_;
  interpolator_.set_speed(tempo.speed);
  const bool has_pair = drawn != nullptr && drawn->apart > 0;
  if (!has_pair || !interpolate_between(tick - drawn->age, tick - drawn->age + drawn->apart, seen, input.player))
    history_.interpolate(seen, 0, input.player, interpolator_);
  if (drawn != nullptr && drawn->ahead_count > 0 && !history_.empty())
    move_predicted(input, *drawn, static_cast<double>(tick), seen, tempo);
  return interpolator_.scene();
}

// The ticks are a client's word. They count only if the view lag, which has its bound, lies between them.
bool Rewind::interpolate_between(std::int64_t from, std::int64_t to, double tick, PlayerId viewer) {
  const auto* earlier = history_.at(from);
  const auto* later = history_.at(to);
  if (earlier == nullptr || later == nullptr || tick < static_cast<double>(from - 1) || tick > static_cast<double>(to))
    return false;
  SceneHistory::interpolate(*earlier, *later, std::max(tick, static_cast<double>(from)), viewer, interpolator_);
  return true;
}

// A client mostly draws them part of the way through the very step that is running. Carrying on in a line would miss a
// bounce there, so the game's own guess stands in for that step's scene.
void Rewind::move_predicted(const PlayerInput& input, const DrawnTicks& drawn, double tick, double seen,
                            const Tempo& tempo) {
  const auto is_in_this_step = [](auto lead) { return lead > -DrawnTicks::leads_per_tick; };
  const bool has_guess = std::ranges::any_of(std::span{drawn.ahead_leads}.first(drawn.ahead_count), is_in_this_step) &&
                         add_guess(input, tempo);
  for (std::size_t at = 0; at < drawn.ahead_count; ++at) {
    const auto moment = std::max(tick + drawn.ahead_leads[at] / DrawnTicks::leads_per_tick, seen);
    history_.move_in_time(drawn.ahead_indices[at], moment, (has_guess ? 0 : 1) + max_seconds_ahead * hertz_,
                          input.player, interpolator_);
  }
  if (has_guess) history_.drop_from(history_.newest_tick());
}

bool Rewind::add_guess(const PlayerInput& input, const Tempo& tempo) {
  if (!guess_) return false;
  const auto next = history_.newest_tick() + 1;
  history_.interpolate(static_cast<double>(next - 1), 0, input.player, guess_->start());
  const auto* scene = guess_->run(next, input, 1 / hertz_ * tempo.factor());
  if (scene != nullptr) history_.add(next, *scene, /*horizon=*/-1);
  return scene != nullptr;
}

}  // namespace tactus
