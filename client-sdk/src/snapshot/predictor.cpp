#include "snapshot/predictor.hpp"

#include <cmath>
#include <stdexcept>

namespace tactus {
namespace {

constexpr double max_seconds_ahead = 1;
// A server that is silent for this long has stalled, or is about to stop hearing this player. Either way, whatever more
// was predicted would have to be taken back.
constexpr double max_silence = 0.25;
// An overloaded server loses ticks one by one. Within this many, the steps that makes are smoothed over this many.
constexpr double max_smoothed_ticks = 4;
constexpr double smoothing_ticks = 120;

}  // namespace

Predictor::Predictor(const Predict& predict, const Seating& seating, Duration ease)
    : predict_{&predict}, seating_{&seating}, ease_seconds_{to_seconds(ease)}, interpolator_{seating.schema} {}

void Predictor::apply(const Replica& replica, const Frame& frame, SceneInterpolator& shown, const FrameMoment& moment,
                      const Tempo& tempo) {
  const auto& [inputs, present, server_speed] = moment;
  tempo_ = tempo;
  const auto elapsed = std::max(to_seconds(present - std::exchange(last_present_, present).value_or(present)), 0.0);
  const auto elapsed_ticks = elapsed * seating_->tick_rate.hertz() * server_speed;
  const auto now = follow_input(frame, moment, elapsed_ticks);

  // A snapshot of several datagrams may have come without the one that matters here.
  auto from = frame.newest_tick();
  for (const auto& [key, tracked] : tracked_) {
    if (tracked.guessed) from = std::min(from, replica.known_through(std::get<0>(key), frame.newest_tick()));
  }
  replica.interpolate(static_cast<double>(from), 0, interpolator_);
  const auto within_reach = [&](double tick) { return std::max(std::min(tick, furthest_), static_cast<double>(from)); };
  replay(from, within_reach(now - elapsed_ticks), within_reach(now), inputs);

  const auto error_left = ease_seconds_ > 0 ? std::exp(-elapsed / ease_seconds_) : 0;
  const auto entities = frame.scene().entities();
  for (auto entry = tracked_.begin(); entry != tracked_.end();) {
    const auto [index, generation, kind] = entry->first;
    const auto entity = std::ranges::lower_bound(entities, index, {}, [](const Entity& one) { return one.id.index; });
    const bool in_frame = entity != entities.end() && entity->id == EntityId{index, generation} && entity->kind == kind;
    entry = in_frame && show(entry->second, *entity, shown, error_left) ? std::next(entry) : tracked_.erase(entry);
  }
}

double Predictor::follow_input(const Frame& frame, const FrameMoment& moment, double elapsed_ticks) noexcept {
  const auto step = moment.inputs.tick_at(moment.present) - (moment_ += elapsed_ticks);
  const bool smoothed = moment.server_speed < 1 && std::abs(step) < max_smoothed_ticks;
  moment_ += smoothed ? step * std::min(elapsed_ticks / smoothing_ticks, 1.0) : step;

  if (std::exchange(newest_, frame.newest_tick()) != frame.newest_tick()) {
    const auto hertz = seating_->tick_rate.hertz();
    furthest_ = std::min(moment_ + (max_silence + 1 / seating_->send_rate.hertz()) * hertz,
                         static_cast<double>(newest_) + max_seconds_ahead * hertz);
  }
  return moment_;
}

void Predictor::replay(std::int64_t from, double before, double now, const InputForecast& inputs) {
  for (auto& [key, tracked] : tracked_) tracked.edited = nullptr;
  const auto last = std::max<std::int64_t>(std::llround(std::ceil(now)), from + 1);
  for (tick_ = from + 1; tick_ <= last; ++tick_) {
    input_ = inputs.input_for(seating_->player, tick_);
    (*predict_)(*this);

    const auto share_until = [&](double tick) { return std::clamp(tick - static_cast<double>(tick_ - 1), 0.0, 1.0); };
    for (auto& [key, tracked] : tracked_) {
      if (tracked.edited == nullptr) continue;
      const auto space = space_of_kind(tracked.edited->kind);
      const auto step = space.difference(tracked.stepped, space.read(*tracked.edited));
      const bool at_once = std::exchange(tracked.teleported, false);
      tracked.stepped = PoseSpace::moved(tracked.stepped, step);
      tracked.before = PoseSpace::moved(tracked.before, step, at_once ? 1 : share_until(before));
      tracked.now = PoseSpace::moved(tracked.now, step, at_once ? 1 : share_until(now));
    }
  }
}

Predictor::Tracked& Predictor::track(const Entity& entity) {
  const auto all = scene().entities();
  if (std::less{}(&entity, all.data()) || !std::less{}(&entity, all.data() + all.size())) {
    throw std::invalid_argument{"a prediction can edit only the entities of its own scene, and not copies of them"};
  }
  auto& tracked = tracked_[{entity.id.index, entity.id.generation, entity.kind}];
  if (std::exchange(tracked.edited, &entity) == nullptr) {
    tracked.stepped = tracked.before = tracked.now = space_of_kind(entity.kind).read(entity);
  }
  return tracked;
}

RecordWriter Predictor::edit(const Entity& entity) {
  track(entity);
  return interpolator_.edit(entity);
}

RecordWriter Predictor::teleport(const Entity& entity) {
  track(entity).teleported = true;
  interpolator_.set_teleports(entity, static_cast<std::uint8_t>(entity.teleports + 1));
  return interpolator_.edit(entity);
}

bool Predictor::show(Tracked& tracked, const Entity& entity, SceneInterpolator& shown, double error_left) const {
  const auto space = space_of_kind(entity.kind);
  const bool predicted = tracked.edited != nullptr;
  const auto interpolated = space.read(entity);
  const auto& pose = predicted ? tracked.now : interpolated;
  const auto teleports = predicted ? tracked.edited->teleports : entity.teleports;

  // The error is whatever keeps the entity where the last frame's account had it. Two replays are compared at that
  // frame's moment; a replay and an interpolation, as they stand.
  const auto old_account = PoseSpace::moved(tracked.guessed.value_or(interpolated), tracked.error);
  const auto& new_account = predicted && tracked.guessed ? tracked.before : pose;
  const bool jumped = teleports != tracked.teleports.value_or(entity.teleports);
  tracked.error = PoseSpace::moved({}, space.difference(new_account, old_account), jumped ? 0 : error_left);
  tracked.guessed = predicted ? std::optional{pose} : std::nullopt;
  tracked.teleports = teleports;

  const auto out = shown.edit(entity);
  space.write(PoseSpace::moved(pose, tracked.error), out);
  if (!predicted) return !space.is_negligible(tracked.error);
  space.copy_exact_fields(*tracked.edited, out);
  shown.set_teleports(entity, teleports);
  return true;
}

}  // namespace tactus
