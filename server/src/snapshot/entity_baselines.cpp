#include "snapshot/entity_baselines.hpp"

#include <algorithm>

#include "transport/acknowledgements.hpp"
#include "util/prefetch.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_sent_keys = std::size_t{1} << 18U;
constexpr std::size_t view_headroom = 4;
constexpr std::size_t least_large_roster = 128;
constexpr float end_weight = Interest::roster_weight;
// What is new goes first, because the events about it are about to be shown.
constexpr float first_urgency = 64;

constexpr auto is_more_urgent = [](const auto* left, const auto* right) { return left->urgency > right->urgency; };

}  // namespace

void EntityBaselines::restart(SnapshotSource& source, const SnapshotSource::Knowledge& client, std::int64_t last_sent) {
  while (!sent_.empty()) forget_oldest_packet();
  baselines_.clear();
  settled_players_ = {};
  const auto& exits = source.exits_after(client.horizon());
  auto exit = exits.begin();
  for (const auto& entry : source.log().entries()) {
    for (; exit != exits.end() && exit->key < entry.key; ++exit)
      baselines_.push_back({.key = exit->key, .since = exit->tick, .may_have = true});
    // The client may go on seeing one that has just been hidden.
    const bool was_just_hidden = exit != exits.end() && exit->key == entry.key && exit->tick > last_sent &&
                                 entry.born <= exit->was_public_since && exit->was_public_since <= last_sent;
    if (entry.is_hidden() && !was_just_hidden) continue;
    const auto public_since = was_just_hidden ? exit++->was_public_since : entry.public_since;
    const auto& acked = client.acked.of_key(entry.key);
    // One that has not been sent yet may have taken the key of one that has.
    baselines_.push_back({.key = entry.key,
                          .entry = &entry,
                          .born = entry.born,
                          .since = std::max(public_since, client.first_tick),
                          .acked = public_since <= acked.newest ? acked : AckedTicks{},
                          .urgency = public_since <= last_sent ? 0 : first_urgency,
                          .may_have = true});
  }
}

std::vector<EntityKey> EntityBaselines::shown_keys() const {
  std::vector<EntityKey> keys;
  for (const auto& baseline : baselines_) {
    const bool has_ended = baseline.entry == nullptr && baseline.acked.newest != AckedTicks::never;
    if (baseline.may_have && !has_ended && space_of(baseline.key) != Space::room) keys.push_back(baseline.key);
  }
  settled_players_.for_each([&](PlayerId player) { keys.push_back(make_key(Space::player, player)); });
  std::ranges::sort(keys);
  return keys;
}

void EntityBaselines::inherit(const std::vector<EntityKey>& keys, std::int64_t tick) {
  for (const auto key : keys) baselines_.push_back({.key = key, .since = tick, .may_have = true});
}

inline bool EntityBaselines::has_news(const Baseline& baseline) const noexcept {
  const auto acked = baseline.acked.newest;
  if (baseline.entry == nullptr) return acked == AckedTicks::never;
  return acked < tick_ && SnapshotSource::has_news(*baseline.entry, acked);
}

bool EntityBaselines::are_current() const noexcept {
  return std::ranges::none_of(baselines_, [this](const Baseline& baseline) { return has_news(baseline); });
}

std::size_t EntityBaselines::unacknowledged_since(std::int64_t tick) const noexcept {
  return static_cast<std::size_t>(std::ranges::count_if(baselines_, [&](const Baseline& baseline) {
    return baseline.entry != nullptr && baseline.since == tick && baseline.acked.newest == AckedTicks::never;
  }));
}

void EntityBaselines::begin(SnapshotSource& source, PlayerId viewer, std::int64_t budget_bits,
                            std::int64_t history_ticks) {
  queue_news(source, viewer);
  choose(budget_bits);
  plan(source, history_ticks);
}

void EntityBaselines::begin(SnapshotSource& source, PlayerId viewer, Slices slices, std::int64_t own_bits,
                            std::int64_t history_ticks) {
  queue_news(source, viewer);
  const auto is_in_turn = [&](const Baseline* baseline) { return slices[slice_of(baseline->key)]; };
  const auto goes_first = [&](const Baseline* baseline) {
    return baseline->is_own || baseline->key == make_key(Space::player, viewer) ||
           space_of(baseline->key) == Space::room;
  };
  std::erase_if(queue_, [&](const Baseline* baseline) { return !is_in_turn(baseline) && !goes_first(baseline); });
  const auto own = std::partition(queue_.begin(), queue_.end(), is_in_turn);
  const auto end = own + std::min(queue_.end() - own, records_in(own_bits));
  std::nth_element(own, end, queue_.end(), is_more_urgent);
  queue_.erase(end, queue_.end());
  std::ranges::sort(queue_);
  bits_left_ = INT32_MAX;
  deferred_ = false;
  plan(source, history_ticks);
}

void EntityBaselines::queue_news(SnapshotSource& source, PlayerId viewer) {
  const auto last_tick = std::exchange(tick_, source.log().tick());
  next_ = 0;
  source.keep_half_a_second();
  if (!settled_players_.empty()) unsettle_players(source, last_tick);
  const auto settled_before = settled_players_;
  follow(source, viewer);
  if (settled_players_ != settled_before) trim_once();
  make_room(source.log().entries().size());
  queue_.clear();
  for (auto& baseline : baselines_) {
    if (has_news(baseline)) {
      queue_.push_back(&baseline);
    } else {
      baseline.urgency = 0;
    }
  }
}

// All are planned before any is written, so that their states are on their way from memory together.
void EntityBaselines::plan(SnapshotSource& source, std::int64_t history_ticks) {
  auto& records = source.blank_records();
  for (const auto* baseline : queue_) {
    if (baseline->entry != nullptr) {
      source.plan(records.emplace_back(), *baseline->entry, baseline->since, baseline->acked, history_ticks);
    } else {
      records.push_back(source.plan_end(baseline->key, baseline->since));
    }
  }
  records_ = records;
}

// A first scene has the record of every player, which in a large room is far more than a view holds.
void EntityBaselines::trim_once() {
  if (is_trimmed_ || settled_players_.size() < std::max(least_large_roster, 2 * baselines_.size())) return;
  is_trimmed_ = true;
  baselines_.shrink_to_fit();
  queue_.clear();
  queue_.shrink_to_fit();
}

// A view that begins at the edge of the world holds more as its player walks, long after the room is warm. So when a
// list must grow at all, it grows for a view several times as full. No view holds much more than the world does.
void EntityBaselines::make_room(std::size_t entities) {
  if (baselines_.size() <= queue_.capacity()) return;
  const auto whole_world = std::max(entities, baselines_.size());
  const auto size = std::min(view_headroom * baselines_.size(), whole_world + whole_world / 8);
  baselines_.reserve(size);
  queue_.reserve(size);
}

// Gives a baseline back to each who has changed or gone.
void EntityBaselines::unsettle_players(SnapshotSource& source, std::int64_t last_tick) {
  const auto& log = source.log();
  const auto stirred = settled_players_.without(source.players_unchanged_since(last_tick));
  if (stirred.empty()) return;
  settled_players_ = settled_players_.without(stirred);

  const auto first_player =
      std::ranges::lower_bound(baselines_, make_key(Space::player, 0), {}, &Baseline::key) - baselines_.begin();
  stirred.for_each([&](PlayerId player) {
    const auto key = make_key(Space::player, player);
    const auto* entry = log.players().has(player) ? &log.entries()[log.entry_of_player(player)] : nullptr;
    if (entry == nullptr || entry->born > last_tick)
      return baselines_.push_back({.key = key, .since = tick_, .may_have = true});
    baselines_.push_back({.key = key,
                          .entry = entry,
                          .born = entry->born,
                          .since = last_tick,
                          .acked = {.newest = last_tick},
                          .may_have = true});
  });
  std::ranges::sort(baselines_.begin() + first_player, baselines_.end(), {}, &Baseline::key);
}

// Matches what the viewer sees with what they were told. A new entity at a key ends the old one there by itself.
void EntityBaselines::follow(SnapshotSource& source, PlayerId viewer) {
  const auto& log = source.log();
  thread_local std::vector<Baseline> previous;  // one for all its clients, so it is in the cache
  previous.reserve(baselines_.capacity());
  previous.assign(baselines_.begin(), baselines_.end());
  baselines_.clear();
  auto known = previous.begin();
  const auto& all_seen = source.seen_by(viewer, settled_players_);
  for (const auto& seen : all_seen) prefetch_object(log.entries()[seen.entry]);
  for (const auto& seen : all_seen) {
    const auto& entry = log.entries()[seen.entry];
    for (; known != previous.end() && known->key < entry.key; ++known) {
      if (known->entry != nullptr && known->may_have) {
        baselines_.push_back(
            {.key = known->key, .since = tick_, .urgency = known->urgency + end_weight, .may_have = true});
      } else if (known->entry == nullptr && known->acked.newest == AckedTicks::never) {
        baselines_.emplace_back(*known).urgency += end_weight;
      }
    }
    const bool same_key = known != previous.end() && known->key == entry.key;
    const bool same_entity = same_key && known->entry != nullptr && known->born == entry.born;
    if (seen.on_fringe && !same_entity) continue;

    if (same_entity && space_of(entry.key) == Space::player && !SnapshotSource::has_news(entry, known->acked.newest)) {
      settled_players_.add(static_cast<PlayerId>(index_of_key(known++->key)));
      continue;
    }
    if (same_entity) {
      baselines_.push_back(*known);
    } else {
      baselines_.push_back({.key = entry.key,
                            .born = entry.born,
                            .since = tick_,
                            .urgency = first_urgency + (same_key ? known->urgency : 0),
                            .may_have = same_key && known->may_have});
    }
    baselines_.back().entry = &entry;
    baselines_.back().urgency += seen.weight;
    baselines_.back().is_own = seen.weight == Interest::own_weight;
    if (same_key) ++known;
  }
  assert(known == previous.end());  // the room's own entry is last, and never goes
}

std::ptrdiff_t EntityBaselines::records_in(std::int64_t bits) const noexcept {
  return static_cast<std::ptrdiff_t>(std::max(static_cast<double>(bits) / bits_per_record_, double{least_records}));
}

// Each key's urgency grows by its weight until it is sent, so the heavier go more often and none waits for ever. It
// passes from one entity to the next at that key, since the client may still be showing the first.
void EntityBaselines::choose(std::int64_t budget_bits) {
  // The estimate may be short. What is spent beyond the budget is missing from the next.
  bits_left_ = 2 * budget_bits;
  const auto affordable = records_in(budget_bits);
  deferred_ = std::ssize(queue_) > affordable;
  if (!deferred_) return;

  // The player's own come first, but leave the others half.
  const auto others =
      std::partition(queue_.begin(), queue_.end(), [](const Baseline* baseline) { return baseline->is_own; });
  const auto own_count =
      std::min(others - queue_.begin(), affordable - std::min(queue_.end() - others, affordable / 2));
  const auto end = others + (affordable - own_count);
  std::nth_element(queue_.begin(), queue_.begin() + own_count, others, is_more_urgent);
  std::nth_element(others, end, queue_.end(), is_more_urgent);
  queue_.erase(end, queue_.end());
  queue_.erase(queue_.begin() + own_count, others);
  std::ranges::sort(queue_);
}

bool EntityBaselines::write(SnapshotSource& source, BitWriter& out, PacketNumber packet, std::int64_t spare_bits) {
  const auto room_before = out.bits_left();
  const auto first = next_;
  const auto first_key = forgotten_keys_ + sent_keys_.size();
  source.begin_datagram();
  for (; next_ < queue_.size(); ++next_) {
    auto& baseline = *queue_[next_];
    if (!source.write_if_fits(out, records_[next_], spare_bits)) break;
    baseline.urgency = 0;
    baseline.may_have = true;
    sent_keys_.push_back(baseline.key);
  }
  const auto spent = room_before - out.bits_left();
  HeadingCoder::write_end(out);

  if (const auto count = next_ - first; count > 0) {
    sent_.push_back({packet, tick_, first_key, count});
    const auto trust = std::min(static_cast<double>(count) / 64, 0.5);
    bits_per_record_ +=
        trust * (std::max(static_cast<double>(spent) / static_cast<double>(count), 1.0) - bits_per_record_);
  }
  while (sent_keys_.size() > max_sent_keys) forget_oldest_packet();
  bits_left_ -= spent;
  return next_ == queue_.size() || bits_left_ <= 0;
}

void EntityBaselines::on_acked(PacketNumber packet) noexcept {
  const auto index = sent_.partition_point([&](const Sent& sent) { return sent.packet < packet; });
  if (index < sent_.size() && sent_[index].packet == packet) {
    auto& sent = sent_[index];
    auto baseline = baselines_.begin();
    for (auto at = sent.first_key - forgotten_keys_; sent.count > 0; --sent.count, ++at) {
      const auto key = sent_keys_[at];
      // It is nearly always among the next few.
      for (int steps = 0; baseline != baselines_.end() && baseline->key < key; ++steps) {
        baseline =
            steps < 8 ? baseline + 1 : std::ranges::lower_bound(baseline, baselines_.end(), key, {}, &Baseline::key);
      }
      if (baseline != baselines_.end() && baseline->key == key && sent.tick >= baseline->since)
        baseline->acked.add(sent.tick);
    }
  }
  while (!sent_.empty() && (sent_.front().count == 0 || sent_.front().packet < packet - max_ack_span))
    forget_oldest_packet();
}

void EntityBaselines::forget_oldest_packet() noexcept {
  sent_.pop_front();
  const auto kept_from = sent_.empty() ? forgotten_keys_ + sent_keys_.size() : sent_.front().first_key;
  sent_keys_.drop_front(kept_from - std::exchange(forgotten_keys_, kept_from));
}

}  // namespace tactus
