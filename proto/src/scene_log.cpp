#include "scene_log.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace tactus {
namespace {

// Slow movers skip a quantisation step now and then. Calling that rest would cost more than it saves.
constexpr std::uint32_t scenes_until_rest = 3;

}  // namespace

// Half a second of changes. A player whose round trip is longer gets full states of what moves.
SceneLog::SceneLog(const SnapshotFormat& format, Rate send_rate)
    : format_{&format},
      depth_{std::bit_ceil(std::max<std::size_t>(static_cast<std::size_t>(send_rate.hertz() / 2), 8))} {}

std::size_t SceneLog::record(std::int64_t tick, const Scene& scene) {
  sorted_.clear();
  for (const auto& entity : scene.entities()) sorted_.push_back(&entity);
  const auto index = [](const Entity* entity) { return entity->id.index; };
  if (!std::ranges::is_sorted(sorted_, {}, index)) std::ranges::sort(sorted_, {}, index);
  if (const auto twin = std::ranges::adjacent_find(sorted_, {}, index); twin != sorted_.end()) {
    throw std::invalid_argument{"two entities were published with the index " + std::to_string(index(*twin))};
  }

  previous_.swap(entries_);
  entries_.clear();
  next_previous_ = 0;
  std::size_t clamped = 0;

  for (const auto* entity : sorted_) {
    const auto& table = format_->table(Space::entity, entity->kind);
    clamped += pack(table, *entity, {entity->owner, entity->teleports});
    merge({make_key(Space::entity, entity->id.index), entity->id.generation, &table}, tick);
  }
  for (const auto& player : scene.players()) {
    const auto& table = format_->table(Space::player);
    clamped += pack(table, player, {});
    const auto extra = std::span{state_}.first(table.state_words()).last(player_extra_words);
    extra[0] = player.away ? 1 : 0;
    pack_text(player.name, extra.subspan(1));
    merge({make_key(Space::player, player.id), 0, &table}, tick);
  }
  const auto& table = format_->table(Space::room);
  clamped += pack(table, scene.room(), {});
  merge({make_key(Space::room, 0), 0, &table}, tick);

  tick_ = tick;
  return clamped;
}

std::size_t SceneLog::pack(const Table& table, const Record& record, const EntityTraits& traits) {
  state_[owner_word] = traits.owner ? *traits.owner + 1U : 0;
  state_[teleports_word] = traits.teleports;
  return table.fields.pack(record, std::span{state_}.subspan(first_field_word));
}

void SceneLog::merge(const Identity& identity, std::int64_t tick) {
  const auto state = Words{state_}.first(identity.table->state_words());
  retire_before(identity.key);
  if (next_previous_ < previous_.size()) {
    auto& known = previous_[next_previous_];
    if (known.key == identity.key && known.generation == identity.generation && known.table == identity.table) {
      ++next_previous_;
      return update(entries_.emplace_back(std::move(known)), state, tick);
    }
  }

  retire_before(identity.key + 1);
  Entry entry{identity.key, identity.generation, identity.table, tick, tick};
  if (!spare_histories_.empty()) {
    entry.changes = std::move(spare_histories_.back());
    spare_histories_.pop_back();
  }
  entry.changes.reset(state.size(), depth_);
  entry.changes.put(tick, state);
  entries_.push_back(std::move(entry));
}

void SceneLog::retire_before(EntityKey key) {
  for (; next_previous_ < previous_.size() && previous_[next_previous_].key < key; ++next_previous_) {
    spare_histories_.push_back(std::move(previous_[next_previous_].changes));
  }
}

void SceneLog::update(Entry& entry, Words state, std::int64_t tick) const {
  const auto before = entry.changes.newest();
  if (std::ranges::equal(before, state)) {
    if (!entry.resting_since && ++entry.unchanged_scenes == scenes_until_rest) entry.resting_since = tick;
    return;
  }
  if (!std::ranges::equal(before.first(first_field_word), state.first(first_field_word))) entry.revised = tick;
  if (entry.resting_since) entry.woke = tick_;
  entry.resting_since.reset();
  entry.unchanged_scenes = 0;
  if (entry.changes.size() == depth_) entry.changes.drop_oldest();
  entry.changes.put(tick, state);
}

}  // namespace tactus
