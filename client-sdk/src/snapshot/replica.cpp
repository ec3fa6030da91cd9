#include "snapshot/replica.hpp"

#include <algorithm>
#include <cmath>

namespace tactus {
namespace {

// A full scene, and as many entities again that have just gone.
constexpr std::size_t max_lives = 2 * max_entities;

// While one life is read, the states of the one this far ahead come from memory.
constexpr std::size_t lives_fetched_ahead = 4;

// The last word of a stored state. A guess is a resting state that is repeated for rendering. It is no baseline, as the
// packet with a later rest may be yet to come.
enum Standing : Word { moving, resting, guessed };

}  // namespace

Replica::Replica(const SnapshotFormat& format, const SnapshotFormat* owner_format)
    : format_{&format},
      states_{format},
      state_(format.most_state_words() + 1),
      own_{owner_format != nullptr ? std::make_unique<Replica>(*owner_format) : nullptr} {}

void Replica::keep_long_history() noexcept {
  history_ticks_ = format_->long_history_ticks();
  if (own_) own_->history_ticks_ = history_ticks_;
}

bool Replica::read(BitReader& in, std::int64_t tick) {
  if (own_) own_->read_records(in, tick);
  read_records(in, tick);
  const auto end = read_datagram_end(in);
  if (end.deferred) deferred_at_ = newest_;
  return end.ends_snapshot;
}

void Replica::read_records(BitReader& in, std::int64_t tick) {
  newest_ = std::max(newest_, tick);
  const auto horizon = newest_ - history_ticks_;
  if (tick < horizon) in.fail();
  if (newest_ >= next_sweep_) {
    std::erase_if(lives_, [&](const Life& life) { return life.end < horizon; });
    next_sweep_ = newest_ + format_->history_ticks();
  }

  states_.begin_datagram();
  cursor_ = 0;
  for (HeadingCoder headings; headings.read(in);) {
    if (!read_record(in, tick, headings.key(), headings.heading())) in.fail();
  }
  admit_newcomers();
}

bool Replica::read_record(BitReader& in, std::int64_t tick, EntityKey key, const RecordHeading& heading) {
  const LifeId id{key, tick - heading.age};
  if (heading.form == RecordHeading::Form::gone) {
    // An empty life marks the end, even if the news of the start is still on its way.
    auto* marker = begin_life(id);
    if (marker != nullptr) marker->end = id.start;
    return marker != nullptr;
  }
  auto* life = heading.form == RecordHeading::Form::full ? read_full(in, id) : read_change(in, id, heading);
  if (life == nullptr || !in.ok()) return false;
  store(*life, tick, heading);
  return true;
}

[[gnu::flatten]] void Replica::interpolate(double tick, double overshoot, SceneInterpolator& interpolator) const {
  const auto whole = static_cast<std::int64_t>(std::floor(tick));
  if (deferred_at_ && newest_ - *deferred_at_ < format_->history_ticks()) {
    overshoot = std::max(overshoot, static_cast<double>(format_->history_ticks()) / 4);
  }
  const auto item_of = [](const Life& life) {
    return PackedScene::Item{.key = life.id.key, .generation = life.generation, .table = life.table};
  };
  const auto within_reach = [&](const SceneInterpolator::Sample& to) {
    return std::min(tick, static_cast<double>(to.tick) + overshoot);
  };

  interpolator.begin();
  for (const auto& life : lives_) {
    if (!exists_at(life, whole)) continue;
    const bool still = whole >= life.still_from;
    if (still && interpolator.keep(life.version)) continue;
    const auto [from, to] = samples_at(life, whole, overshoot > 0);
    interpolator.add(item_of(life), from, to, within_reach(to), still ? life.version : SceneInterpolator::no_version);
  }
  interpolator.end();

  for (const auto& life : own_ ? std::span{own_->lives_} : std::span<Life>{}) {
    if (!exists_at(life, whole)) continue;
    const auto [from, to] = samples_at(life, whole, overshoot > 0);
    interpolator.overlay(item_of(life), from, to, within_reach(to));
  }
  interpolator.drop_orphans();
}

inline Replica::Samples Replica::samples_at(const Life& life, std::int64_t tick, bool may_overshoot) noexcept {
  const auto& states = life.states;
  const auto before = states.find(tick);
  auto from = before.value_or(0);
  const auto to = before ? std::min(from + 1, states.size() - 1) : from;
  if (from == to && from > 0 && states.state(to).back() == moving && may_overshoot) --from;
  return {{{states.tick(from), states.state(from)}, {states.tick(to), states.state(to)}}};
}

std::int64_t Replica::known_through(std::uint32_t index, std::int64_t newest) const noexcept {
  auto known = newest;
  for (const auto* replica = this; replica != nullptr; replica = replica->own_.get()) {
    const auto key = make_key(Space::entity, index);
    auto found = std::ranges::upper_bound(replica->lives_, LifeId{key, newest}, {}, &Life::id);
    if (found == replica->lives_.begin() || (--found)->id.key != key) continue;
    const auto& states = found->states;
    if (const auto latest = states.find(newest); latest && states.state(*latest).back() == moving)
      known = std::min(known, std::max(states.tick(*latest), newest - format_->history_ticks()));
  }
  return known;
}

// A change to an owner-only field leaves the entity's other record at rest.
bool Replica::has_news_of(EntityId id, std::int64_t tick) const noexcept {
  const auto key = make_key(Space::entity, id.index);
  const auto key_of = [](const Life& life) { return life.id.key; };
  const auto is_news = [&](const Life& life) {
    const auto& states = life.states;
    if (states.size() == 0 || life.generation != id.generation) return false;
    return (life.end == never ? states.tick(states.size() - 1) : life.end) >= tick;
  };
  const auto has_any = [&](const std::vector<Life>& lives) {
    return std::any_of(std::ranges::lower_bound(lives, key, {}, key_of),
                       std::ranges::upper_bound(lives, key, {}, key_of), is_news);
  };
  return has_any(lives_) || (own_ && has_any(own_->lives_));
}

std::size_t Replica::lives_begun_at(std::int64_t tick) const noexcept {
  return static_cast<std::size_t>(std::ranges::count(lives_, tick, [](const Life& life) { return life.id.start; }));
}

inline Replica::Life* Replica::find(const LifeId& id) noexcept {
  auto later = lives_.begin() + static_cast<std::ptrdiff_t>(cursor_);
  for (int steps = 0; later != lives_.end() && later->id <= id; ++steps) {
    later = steps < 8 ? later + 1 : std::ranges::upper_bound(later, lives_.end(), id, {}, &Life::id);
  }
  cursor_ = static_cast<std::size_t>(later - lives_.begin());
  if (cursor_ + lives_fetched_ahead < lives_.size()) lives_[cursor_ + lives_fetched_ahead].states.prefetch();
  return cursor_ > 0 && later[-1].id.key == id.key ? &later[-1] : nullptr;
}

Replica::Life* Replica::read_change(BitReader& in, const LifeId& baseline, const RecordHeading& heading) {
  auto* life = find(baseline);
  if (life == nullptr || life->table == nullptr) return nullptr;
  if (heading.form == RecordHeading::Form::restated) {
    StateCoder::read_full(in, *life->table, state_);
    return life;
  }
  // A state at rest stands for every tick until the next.
  const auto state_at = [&](std::int64_t tick) {
    const auto& states = life->states;
    auto index = states.find(tick);
    while (index && states.state(*index).back() == guessed) index = states.find(states.tick(*index) - 1);
    const bool known = index && (states.tick(*index) == tick || states.state(*index).back() == resting);
    return known ? states.state(*index).data() : nullptr;
  };
  const Baselines baselines{state_at(baseline.start), state_at(baseline.start - heading.gap)};
  if (baselines.newer == nullptr || baselines.older == nullptr) return nullptr;
  states_.read_delta(in, *life->table, heading, baselines, state_);
  return life;
}

Replica::Life* Replica::read_full(BitReader& in, const LifeId& id) {
  const auto identity = space_of(id.key) == Space::entity ? read_identity(in, *format_) : EntityIdentity{};
  if (!in.ok()) return nullptr;
  const auto& table = format_->table(space_of(id.key), identity.kind);
  StateCoder::read_full(in, table, state_);

  auto* life = in.ok() ? begin_life(id) : nullptr;
  if (life != nullptr && life->table == nullptr) {
    life->table = &table;
    life->generation = identity.generation;
    life->states = {table.state_words() + 1, 4};
  }
  return life != nullptr && life->table == &table ? life : nullptr;
}

// Finds or adds the life, and keeps it from overlapping its neighbours at the same key.
Replica::Life* Replica::begin_life(const LifeId& id) {
  auto* earlier = find(id);
  if (earlier != nullptr && earlier->id == id) return earlier;
  if (lives_.size() + newcomers_.size() >= max_lives) return nullptr;
  if (earlier != nullptr) earlier->end = std::min(earlier->end, id.start);
  const bool has_later = cursor_ < lives_.size() && lives_[cursor_].id.key == id.key;
  return &newcomers_.emplace_back(Life{.id = id, .end = has_later ? lives_[cursor_].id.start : never});
}

// Merges from the back. Unlike std::inplace_merge, this allocates nothing.
void Replica::admit_newcomers() {
  auto settled = lives_.size();
  lives_.resize(settled + newcomers_.size());
  for (; !newcomers_.empty(); newcomers_.pop_back()) {
    for (; settled > 0 && newcomers_.back().id < lives_[settled - 1].id; --settled)
      lives_[settled + newcomers_.size() - 1] = std::move(lives_[settled - 1]);
    lives_[settled + newcomers_.size() - 1] = std::move(newcomers_.back());
  }
}

void Replica::store(Life& life, std::int64_t tick, const RecordHeading& heading) {
  auto& states = life.states;
  const auto state = std::span{state_}.first(life.table->state_words() + 1);
  state.back() = heading.resting ? resting : moving;
  states.put(tick, state);

  // Repeating the resting state at the end of its rest keeps the entity from creeping towards its first move.
  const auto woke = tick - heading.woke_age;
  if (const auto before = heading.woke_age > 0 ? states.find(woke) : std::nullopt;
      before && states.tick(*before) < woke && states.state(*before).back() != moving) {
    std::ranges::copy(states.state(*before), state.begin());
    state.back() = guessed;
    states.put(woke, state);
  }

  const auto newest = states.tick(states.size() - 1);
  life.still_from = states.state(states.size() - 1).back() == moving ? never : newest;
  life.version = ++versions_;
  while (states.size() > 1 && states.tick(1) <= newest - history_ticks_) states.drop_oldest();
}

}  // namespace tactus
