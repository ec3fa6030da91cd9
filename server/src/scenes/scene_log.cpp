#include "scenes/scene_log.hpp"

#include <algorithm>
#include <numeric>

#include "scene/scene_builder.hpp"
#include "util/prefetch.hpp"

namespace tactus {
namespace {

// Slow movers skip a quantisation step now and then. Calling that rest would cost more than it saves.
constexpr std::size_t scenes_until_rest = 3;
constexpr std::size_t least_depth = 8;
constexpr std::size_t max_prefetched_entries = 512;
constexpr std::size_t max_deepened_words = std::size_t{4} << 20U;

constexpr std::size_t with_margin(std::size_t words) noexcept { return words + words / 8 + 16; }

}  // namespace

SceneLog::SceneLog(const SnapshotFormat& format, Rate send_rate)
    : format_{&format},
      usual_depth_{std::bit_ceil(std::max(static_cast<std::size_t>(send_rate.hertz() / 2), least_depth))},
      candidate_(format.most_state_words()) {
  ticks_.reserve(usual_depth_);
  ticks_.resize(std::max(usual_depth_ / 2, least_depth), -1);
  widen_frames();
}

const Word* SceneLog::frame_at(std::int64_t at, std::int64_t history_ticks) const noexcept {
  if (at < 0 || tick() - at >= history_ticks) return nullptr;
  // With a scene for every tick, the first guess is right. Otherwise it is too old.
  for (auto age = std::min(static_cast<std::size_t>(tick() - at), ticks_.size() - 1) + 1; age-- > 0;) {
    if (tick_before(age) >= at) return tick_before(age) == at ? frame_in(slot_before(age)) : nullptr;
  }
  return nullptr;
}

void SceneLog::deepen(std::size_t scenes) {
  const auto depth = std::bit_ceil(scenes);
  if (depth > usual_depth_ && depth * frame_words_ > max_deepened_words) return;
  const auto known = ticks_.size();
  reserve_frames(depth);
  words_.resize(depth * frame_words_);
  ticks_.resize(depth, -1);
  // A scene keeps its slot, or goes to one of the new ones.
  for (std::size_t age = 0; age < known; ++age) {
    const auto to = slot_before(age);
    if (to < known) continue;
    ticks_[to] = std::exchange(ticks_[to % known], -1);
    std::copy_n(frame_in(to % known), frame_words_, frame_in(to));
  }
}

void SceneLog::keep_exits(std::size_t count) noexcept {
  const auto surplus = count == 0 ? not_yet : exits_.size() > count ? exits_[exits_.size() - count - 1].tick : 0;
  exit_horizon_ = std::max(exit_horizon_, std::min(surplus, tick_before(ticks_.size() - 1)));
}

void SceneLog::prefetch() const noexcept {
  prefetch_all(std::span{ticks_});
  if (entries_.size() > max_prefetched_entries) return;
  prefetch_all(std::span{entries_});
  prefetch_all(std::span{first_states_});
  for (const auto slot : {slot_before(0), slot_before(ticks_.size() - 1)})
    prefetch_all(Words{frame_in(slot), frame_offsets_.used_words()});
}

std::size_t SceneLog::record(std::int64_t tick, const Scene& scene) {
  ++scenes_;
  ticks_[slot_before(0)] = tick;
  while (!exits_.empty() && exits_.front().tick <= exit_horizon_) exits_.pop_front();
  const bool same_entries = has_the_entries_of(scene);
  if (!same_entries) follow_entries(scene);
  if (!same_entries || has_hidden_ || !SceneBuilder::hidden(scene).empty()) follow_hiding(scene);

  std::size_t clamped = 0;
  const auto slot = slot_before(0);
  const auto last_slot = slot_before(1);
  const auto take = [&](const auto& record, Entry& entry) {
    const bool is_new = entry.born == tick;
    auto* state = is_new                ? &first_states_[entry.first_offset]
                  : entry.is_constant() ? candidate_.data()
                                        : frame_in(slot) + entry.offset;
    clamped += entry.table->pack(record, {state, entry.table->state_words()});
    if (!is_new) follow_state(entry, tick, state, state_in(frame_in(last_slot), entry));
  };
  std::size_t place = 0;
  for (const auto& entity : scene.entities()) take(entity, entries_[entry_of(place++)]);
  for (const auto& player : scene.players()) take(player, entries_[place++]);
  take(scene.room(), entries_[place]);
  return clamped;
}

// As it nearly always has: the same entities and players as the last, published in the same order.
bool SceneLog::has_the_entries_of(const Scene& scene) const noexcept {
  const auto entities = scene.entities();
  if (entries_.size() != entities.size() + scene.players().size() + 1 || order_.size() != entities.size()) return false;
  std::size_t place = 0;
  for (const auto& entity : entities) {
    const auto& entry = entries_[entry_of(place++)];
    if (entry.key != entity.id.index || entry.generation != entity.id.generation || entry.table->kind != entity.kind)
      return false;
  }
  return std::ranges::all_of(
      scene.players(), [&](const Player& one) { return entries_[place++].key == make_key(Space::player, one.id); });
}

void SceneLog::follow_entries(const Scene& scene) {
  sort_entities(scene);
  previous_.swap(entries_);
  entries_.clear();
  auto known = previous_.begin();
  const auto take = [&](EntityKey key, std::uint32_t generation, const Table& table) {
    for (; known != previous_.end() && known->key <= key; ++known) {
      if (known->key == key && known->generation == generation && known->table == &table)
        return entries_.push_back(*known++);
      retire(*known);
    }
    entries_.push_back({.key = key,
                        .table = &table,
                        .generation = generation,
                        .first_offset = first_offsets_.take(table),
                        .changed = tick(),
                        .born = tick(),
                        .revised = tick()});
  };
  for (const auto place : order_) {
    const auto& entity = scene.entities()[place];
    take(make_key(Space::entity, entity.id.index), entity.id.generation, format_->table(Space::entity, entity.kind));
  }
  players_ = {};
  for (const auto& player : scene.players()) {
    players_.add(player.id);
    player_entries_.resize(player.id + 1U);
    player_entries_.back() = static_cast<std::uint32_t>(entries_.size());
    take(make_key(Space::player, player.id), 0, format_->table(Space::player));
  }
  take(make_key(Space::room, 0), 0, format_->table(Space::room));

  first_states_.resize(first_offsets_.used_words());
  reserve_frames(std::max(ticks_.size(), usual_depth_));
}

// For frames that hold every entry, so that no first change allocates. Memory that is never written costs nothing.
void SceneLog::reserve_frames(std::size_t depth) {
  const auto most = depth * with_margin(first_states_.size());
  if (most > words_.capacity()) words_.reserve(most + most / 2);
}

void SceneLog::widen_frames() {
  const auto wider = with_margin(frame_offsets_.used_words());
  words_.resize(wider * ticks_.size());
  for (auto slot = ticks_.size() - 1; slot > 0; --slot)
    std::copy_backward(frame_in(slot), frame_in(slot + 1), &words_[slot * wider] + frame_words_);
  frame_words_ = wider;
}

// At its first change, whose state is the candidate.
void SceneLog::move_to_frames(Entry& entry) {
  const Words constant{&first_states_[entry.first_offset], entry.table->state_words()};
  entry.offset = frame_offsets_.take(*entry.table);
  if (frame_offsets_.used_words() > frame_words_) widen_frames();
  std::copy_n(candidate_.begin(), constant.size(), frame_in(slot_before(0)) + entry.offset);
  for (std::size_t age = 1; age < ticks_.size() && tick_before(age) >= entry.born; ++age)
    std::ranges::copy(constant, frame_in(slot_before(age)) + entry.offset);
}

void SceneLog::sort_entities(const Scene& scene) {
  const auto index_at = [&](std::uint32_t place) { return scene.entities()[place].id.index; };
  order_.resize(scene.entities().size());
  std::iota(order_.begin(), order_.end(), 0);
  entry_of_.clear();
  if (!std::ranges::is_sorted(order_, {}, index_at)) {
    std::ranges::sort(order_, {}, index_at);
    entry_of_.resize(order_.size());
    for (std::uint32_t entry = 0; entry < order_.size(); ++entry) entry_of_[order_[entry]] = entry;
  }
  if (const auto twin = std::ranges::adjacent_find(order_, {}, index_at); twin != order_.end())
    refuse_twins(index_at(*twin));
}

void SceneLog::retire(const Entry& entry) {
  first_offsets_.give_back(*entry.table, entry.first_offset);
  if (!entry.is_constant()) frame_offsets_.give_back(*entry.table, entry.offset);
  if (!entry.is_hidden()) exits_.push_back({entry.key, tick()});
}

std::uint32_t SceneLog::Offsets::take(const Table& table) noexcept {
  const auto size = table.state_words();
  if (size >= free_.size() || free_[size].empty())
    return static_cast<std::uint32_t>(std::exchange(used_words_, used_words_ + size));
  const auto offset = free_[size].back();
  free_[size].pop_back();
  return offset;
}

void SceneLog::Offsets::give_back(const Table& table, std::uint32_t offset) {
  if (free_.size() <= table.state_words()) free_.resize(table.state_words() + 1);
  free_[table.state_words()].push_back(offset);
}

void SceneLog::follow_hiding(const Scene& scene) {
  hiding_.assign(entries_.size(), false);
  for (const auto entity : SceneBuilder::hidden(scene)) hiding_[entry_of(entity)] = true;
  has_hidden_ = !SceneBuilder::hidden(scene).empty();
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    auto& entry = entries_[index];
    if (hiding_[index] == entry.is_hidden()) continue;
    if (hiding_[index]) exits_.push_back({entry.key, tick(), entry.public_since});
    entry.public_since = hiding_[index] ? not_yet : tick();
  }
}

inline void SceneLog::follow_state(Entry& entry, std::int64_t now, const Word* state, const Word* before) {
  const bool revised = state[owner_word] != before[owner_word] || state[teleports_word] != before[teleports_word];
  Word difference = revised ? 1 : 0;
  for (std::size_t word = first_field_word; word < entry.table->state_words(); ++word)
    difference |= state[word] ^ before[word];

  if (difference == 0) {
    if (entry.resting_since == not_yet && entry.changed <= tick_before(scenes_until_rest)) entry.resting_since = now;
    return;
  }
  if (entry.is_constant()) move_to_frames(entry);
  entry.changed = now;
  if (revised) entry.revised = now;
  if (entry.resting_since == not_yet) return;
  entry.rested = std::exchange(entry.resting_since, not_yet);
  entry.woke = tick_before(1);
}

}  // namespace tactus
