#include "snapshot/replay.hpp"

#include <bit>
#include <cmath>
#include <stdexcept>

#include "scene/scene_builder.hpp"

namespace tactus {
namespace {

// Of its integers, booleans, references and the like. The sum puts a whole number in a double's low bits.
std::uint64_t hash_of_counts(const Entity& entity) noexcept {
  std::uint64_t hash = 0;
  const auto& cells = SceneBuilder::layout(entity).cells;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (cells[index].type == Cell::Type::integer)
      hash = 0x9E37'79B9'7F4A'7C15 * hash + std::bit_cast<std::uint64_t>(SceneBuilder::cells(entity)[index] + 0x1p52);
  }
  return hash;
}

}  // namespace

Replay::Replay(const Predict& predict, const Seating& seating)
    : predict_{&predict},
      seating_{&seating},
      interpolator_{seating.schema},
      spawned_{seating.schema},
      guesses_{seating.player} {}

const Replay::Changes& Replay::run(const Replica& replica, const Span& span, const InputForecast& inputs,
                                   const Tempo& tempo, TimePoint present) {
  span_ = span;
  tempo_ = tempo;
  while (!changes_.empty()) spare_changes_.push_back(changes_.extract(changes_.begin()));
  replica.interpolate(static_cast<double>(span.from), 0, interpolator_);
  guesses_.begin_replay(span.from, interpolator_);
  effects_.begin_frame(present);

  const auto last = std::max<std::int64_t>(std::llround(std::ceil(span.now)), span.from + 1);
  for (tick_ = span.from + 1; tick_ <= last; ++tick_) {
    input_ = tick_ == span.from + 1 ? inputs.input_after_scene(seating_->player, span.from)
                                    : inputs.input_for(seating_->player, tick_);
    (*predict_)(*this);
    follow_moves();
    spawn_and_despawn();
    for (const auto& [identity, change] : changes_) {
      if (change.entity != nullptr && !change.is_partial) guesses_.note(tick_, *change.entity);
    }
  }
  new_effects_ = effects_.end_frame();
  return changes_;
}

void Replay::follow_moves() {
  const auto share_until = [&](double tick) { return std::clamp(tick - static_cast<double>(tick_ - 1), 0.0, 1.0); };
  for (auto& [identity, change] : changes_) {
    if (!std::exchange(change.is_edited_, false)) {
      change.is_partial = true;
      continue;
    }
    if (!change.counted_at && hash_of_counts(*change.entity) != change.first_counts_) change.counted_at = tick_;
    const auto space = PoseSpace::of(*change.entity);
    const auto step = space.difference(change.stepped_, space.read(*change.entity));
    const bool at_once =
        std::exchange(change.continuity_, Continuity::of(*change.entity)) != Continuity::of(*change.entity);
    change.stepped_ = PoseSpace::moved(change.stepped_, step);
    change.before = PoseSpace::moved(change.before, step, at_once ? 1 : share_until(span_.before));
    change.now = PoseSpace::moved(change.now, step, at_once ? 1 : share_until(span_.now));
  }
}

void Replay::spawn_and_despawn() {
  bool is_rearranged = !spawned_.entities().empty();
  for (auto& [identity, change] : changes_) {
    if (!std::exchange(change.is_despawned_, false)) continue;
    interpolator_.erase(*find_entity(scene(), identity));
    is_rearranged = true;
  }
  if (!is_rearranged) return;

  for (const auto& entity : spawned_.entities()) begin_change(interpolator_.insert(entity)).spawned_at = tick_;
  SceneBuilder::clear(spawned_);
  for (auto& [identity, change] : changes_) change.entity = find_entity(scene(), identity);
}

Replay::Change& Replay::change_of(const Entity& entity) {
  const auto all = scene().entities();
  if (std::less{}(&entity, all.data()) || !std::less{}(&entity, all.data() + all.size())) {
    throw std::invalid_argument{"a prediction can edit only the entities of its own scene, and not copies of them"};
  }
  if (const auto known = changes_.find(identity_of(entity)); known != changes_.end()) return known->second;
  auto& change = begin_change(entity);
  change.is_partial = tick_ > span_.from + 1;
  return change;
}

Replay::Change& Replay::begin_change(const Entity& entity) {
  const auto identity = identity_of(entity);
  if (!spare_changes_.empty()) {
    spare_changes_.back().key() = identity;
    changes_.insert(std::move(spare_changes_.back()));
    spare_changes_.pop_back();
  }
  auto& change = changes_[identity] = {};
  change.entity = &entity;
  change.first_counts_ = hash_of_counts(entity);
  change.continuity_ = Continuity::of(entity);
  change.stepped_ = change.before = change.now = PoseSpace::of(entity).read(entity);
  return change;
}

RecordWriter Replay::edit(const Entity& entity) {
  change_of(entity).is_edited_ = true;
  return interpolator_.edit(entity);
}

RecordWriter Replay::teleport(const Entity& entity) {
  const auto out = edit(entity);
  interpolator_.set_teleports(entity, static_cast<std::uint8_t>(entity.teleports + 1));
  return out;
}

RecordWriter Replay::on_spawn(std::size_t kind, EntityId id, const EntityTraits& traits) {
  return spawned_.add(kind, id, traits);
}

void Replay::on_despawn(const Entity& entity) { change_of(entity).is_despawned_ = true; }

void Replay::on_play(std::string_view name, std::int64_t number, std::string_view data) {
  effects_.play({name, number, data});
}

}  // namespace tactus
