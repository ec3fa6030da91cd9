#include "scene_log.hpp"

#include <algorithm>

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
  const auto clamped = packed_.pack(*format_, tick, scene);
  previous_.swap(entries_);
  entries_.clear();
  next_previous_ = 0;
  for (const auto& item : packed_.items()) merge(item, tick);
  tick_ = tick;
  return clamped;
}

void SceneLog::merge(const PackedScene::Item& item, std::int64_t tick) {
  const auto state = packed_.state(item);
  retire_before(item.key);
  if (next_previous_ < previous_.size()) {
    auto& known = previous_[next_previous_];
    if (item.continues({.key = known.key, .generation = known.generation, .table = known.table})) {
      ++next_previous_;
      return update(entries_.emplace_back(std::move(known)), state, tick);
    }
  }

  retire_before(item.key + 1);
  Entry entry{item.key, item.generation, item.table, tick, tick};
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
