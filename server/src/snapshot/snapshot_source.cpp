#include "snapshot/snapshot_source.hpp"

#include <algorithm>

#include "util/prefetch.hpp"

namespace tactus {
namespace {

using Form = RecordHeading::Form;

// A larger slice would be too coarse a step for a budget.
constexpr std::uint32_t max_slice_words = 4096;
constexpr std::size_t max_sliced_entries = slice_count * max_slice_words / first_field_word;

// A snapshot is a baseline only once all its datagrams have come. So outside a crowd, a longer one is left to each
// client's own baselines, which a loss sets back less.
constexpr std::size_t max_pages = 8;
constexpr std::size_t max_pages_in_crowd = 48;
constexpr std::size_t cached_pages = 32;
constexpr std::size_t cached_pages_in_crowd = 1024;
// With these, an outage that many players have at once leaves them sharing encodings.
constexpr std::size_t exits_kept_in_crowd = 4000;
// The slices, the history and the first tick. The baselines follow.
constexpr std::size_t key_head_size = 3;

constexpr std::size_t max_prefetched_records = 128;

}  // namespace

SnapshotSource::SnapshotSource(const SnapshotFormat& format, Rate send_rate, std::size_t page_bytes,
                               std::size_t least_crowd)
    : format_{&format}, log_{format, send_rate}, states_{format}, least_crowd_{least_crowd}, encodings_{page_bytes} {
  encodings_.reserve(cached_pages, key_head_size + 1);
}

void SnapshotSource::prefetch() const noexcept {
  log_.prefetch();
  encodings_.prefetch();
  prefetch_all(std::span{records_}.first(std::min(records_.size(), max_prefetched_records)));
}

std::size_t SnapshotSource::record(std::int64_t tick, const Scene& scene) {
  encodings_.clear();
  unchanged_since_.reset();
  const auto clamped = log_.record(tick, scene);
  interest_.follow(log_, scene);
  const auto entries = log_.entries().size();
  is_crowd_ =
      scene.players().size() * entries >= least_crowd_ && entries <= max_sliced_entries && !interest_.has_priorities();
  if (is_crowd_) weigh_slices();
  log_.keep_exits(is_crowd_ ? exits_kept_in_crowd : 0);
  return clamped;
}

// Nearly all clients ask about the scene before this one.
const PlayerSet& SnapshotSource::players_unchanged_since(std::int64_t tick) noexcept {
  if (std::exchange(unchanged_since_, tick) == tick) return unchanged_players_;
  unchanged_players_ = {};
  log_.players().for_each([&](PlayerId player) {
    if (log_.entries()[log_.entry_of_player(player)].changed <= tick) unchanged_players_.add(player);
  });
  return unchanged_players_;
}

void SnapshotSource::weigh_slices() {
  if (!sliced_scene_) {
    sliced_scene_ = std::make_unique<SlicedScene>();
    encodings_.reserve(cached_pages_in_crowd, key_head_size + slice_count);
  }
  sliced_scene_->weigh(log_);
  is_crowd_ = sliced_scene_->most_words_in_a_slice() <= max_slice_words;
}

std::size_t SnapshotSource::most_pages() const noexcept { return is_crowd_ ? max_pages_in_crowd : max_pages; }

bool SnapshotSource::can_share_with(const Knowledge& client, std::int64_t history_ticks) const noexcept {
  const auto horizon = client.horizon();
  return horizon >= log_.exit_horizon() && (is_crowd_ || log_.frame_at(horizon, history_ticks) != nullptr);
}

std::optional<SnapshotSource::Shared> SnapshotSource::shared(const Knowledge& client, Slices slices,
                                                             std::int64_t history_ticks) {
  if (!can_share_with(client, history_ticks)) return std::nullopt;

  std::array<std::int64_t, key_head_size + slice_count> key;  // NOLINT(*-member-init): only its start is used
  key[0] = static_cast<std::int64_t>(slices.to_ullong());
  key[1] = history_ticks;
  key[2] = client.acked.oldest() == AckedTicks::never ? client.first_tick : 0;
  const auto baselines = client.acked.list();
  for (std::size_t slice = 0; slice < baselines.size(); ++slice) {
    const auto& acked = baselines[slice];
    key[key_head_size + slice] =
        slices[slice] || baselines.size() == 1 ? 64 * acked.newest + acked.gap(log_.tick()) : 0;
  }
  const auto encoding = encodings_.find_or_make(std::span{key}.first(key_head_size + baselines.size()), most_pages(),
                                                [&] { return encode_shared(client, slices, history_ticks); });
  return encoding.pages > 0 ? std::optional{encoding} : std::nullopt;
}

void SnapshotSource::plan_news(std::vector<Record>& records, const SceneLog::Entry& entry, const Knowledge& client,
                               std::int64_t history_ticks) const {
  const auto& acked = client.acked.of_key(entry.key);
  if (entry.public_since <= acked.newest) {
    if (has_news(entry, acked.newest)) plan(records.emplace_back(), entry, entry.public_since, acked, history_ticks);
  } else if (!entry.is_hidden()) {
    plan(records.emplace_back(), entry, std::max(entry.public_since, client.first_tick), {}, history_ticks);
  }
}

std::span<const SnapshotSource::Record> SnapshotSource::plan_own(const Knowledge& client, PlayerId viewer,
                                                                 Slices slices, std::int64_t history_ticks) {
  auto& records = blank_records();
  const auto add = [&](const SceneLog::Entry& entry) {
    if (!slices[slice_of(entry.key)]) plan_news(records, entry, client, history_ticks);
  };
  for (const auto pair : interest_.owned_by(viewer)) add(log_.entries()[static_cast<std::uint32_t>(pair)]);
  if (viewer != spectators && log_.players().has(viewer)) add(log_.entries()[log_.entry_of_player(viewer)]);
  add(log_.entries().back());
  return records;
}

[[gnu::flatten]] std::span<const SnapshotSource::Record> SnapshotSource::plan_shared(const Knowledge& client,
                                                                                     Slices slices,
                                                                                     std::int64_t history_ticks,
                                                                                     std::size_t most_records) {
  const auto is_sent = [&, all = slices.all()](EntityKey key) { return all || slices[slice_of(key)]; };
  const auto& exits = exits_after(client.horizon());
  auto exit = exits.begin();
  thread_local std::vector<Record> records;  // one for all its rooms, so it is in the cache
  records.clear();
  for (const auto& entry : log_.entries()) {
    for (; exit != exits.end() && exit->key < entry.key; ++exit) {
      if (is_sent(exit->key) && exit->tick > client.acked.of_key(exit->key).newest)
        records.push_back(plan_end(exit->key, exit->tick));
    }
    if (is_sent(entry.key)) plan_news(records, entry, client, history_ticks);
    if (records.size() > most_records) break;
  }
  return records;
}

bool SnapshotSource::encode_shared(const Knowledge& client, Slices slices, std::int64_t history_ticks) {
  // A record with a field takes a bit or more.
  const auto most_records = most_pages() * static_cast<std::size_t>(encodings_.page_bits());
  auto left = plan_shared(client, slices, history_ticks, most_records);
  if (left.size() > most_records) return false;

  for (std::size_t page = 0; page < most_pages(); ++page) {
    auto out = encodings_.begin_page();
    const auto count = write_page(out, left);
    // The last run has promised more records than fit.
    if (count < left.size()) write_page(out = encodings_.begin_page(), left.first(count));
    HeadingCoder::write_end(out);
    encodings_.add_page(out);
    left = left.subspan(count);
    if (left.empty()) return true;
  }
  return false;
}

std::size_t SnapshotSource::write_page(BitWriter& out, std::span<const Record> records) noexcept {
  begin_datagram();
  for (std::size_t next = 0, run_end = 0; next < records.size(); ++next) {
    std::size_t run = 0;
    if (next == run_end) {
      const auto limit = std::min(records.size(), next + HeadingCoder::max_run + 1);
      for (++run_end; run_end < limit && records[run_end].key == records[run_end - 1].key + 1 &&
                      records[run_end].heading == records[next].heading;)
        ++run_end;
      run = run_end - next - 1;
    }
    write(out, records[next], run);
    if (out.bits_left() < HeadingCoder::end_bits) return next;
  }
  return records.size();
}

// A new entity at a key ends the old one there by itself.
const std::vector<SceneLog::Exit>& SnapshotSource::exits_after(std::int64_t tick) {
  exits_.clear();
  const auto& all = log_.exits();
  for (auto index = all.size(); index-- > 0 && all[index].tick > tick;) {
    const auto entry = std::ranges::lower_bound(log_.entries(), all[index].key, {}, &SceneLog::Entry::key);
    if (entry->key != all[index].key || entry->is_hidden()) exits_.push_back(all[index]);
  }
  std::ranges::sort(exits_, {}, [](const SceneLog::Exit& exit) { return std::pair{exit.key, -exit.tick}; });
  const auto same_key = [](const SceneLog::Exit& left, const SceneLog::Exit& right) { return left.key == right.key; };
  exits_.erase(std::unique(exits_.begin(), exits_.end(), same_key), exits_.end());
  return exits_;
}

void SnapshotSource::plan(Record& record, const SceneLog::Entry& entry, std::int64_t since, const AckedTicks& acked,
                          std::int64_t history_ticks) const noexcept {
  const auto tick = log_.tick();
  const bool missed_waking = entry.woke >= since && acked.newest <= entry.woke;
  record.key = entry.key;
  record.entry = &entry;
  record.heading.form = Form::full;
  record.heading.resting = entry.resting_since != SceneLog::not_yet;
  record.heading.age = tick - since;
  record.heading.woke_age = missed_waking ? tick - entry.woke : 0;
  if (acked.newest == AckedTicks::never) return;

  // A state at rest is good until the end of that rest, however long ago it was sent.
  const bool rested = missed_waking && acked.newest >= entry.rested;
  const auto baseline = rested ? entry.woke : acked.newest;
  const auto* newer = baseline >= entry.revised ? log_.frame_at(baseline, history_ticks) : nullptr;
  record.heading.form = newer != nullptr ? Form::delta : Form::restated;
  record.heading.age = tick - baseline;
  if (newer == nullptr) return;

  const auto gap = acked.gap(tick);
  const auto earlier = baseline - gap;
  const auto* older =
      !rested && earlier >= std::max(entry.revised, since) ? log_.frame_at(earlier, history_ticks) : nullptr;
  record.heading.gap = older != nullptr ? gap : 0;
  record.baselines = {log_.state_in(newer, entry), log_.state_in(older != nullptr ? older : newer, entry)};
  prefetch_line(log_.newest_state(entry) + first_field_word);
  prefetch_line(record.baselines.newer + first_field_word);
  prefetch_line(record.baselines.older + first_field_word);
}

SnapshotSource::Record SnapshotSource::plan_end(EntityKey key, std::int64_t tick) const noexcept {
  return {key, nullptr, {.form = Form::gone, .age = log_.tick() - tick}};
}

void SnapshotSource::begin_datagram() noexcept {
  headings_ = {};
  states_.begin_datagram();
}

void SnapshotSource::write(BitWriter& out, const Record& record, std::size_t run) noexcept {
  headings_.write(out, record.key, record.heading, run);
  if (record.entry == nullptr) return;
  const auto& table = *record.entry->table;
  const auto* state = log_.newest_state(*record.entry);
  if (record.heading.form == Form::delta)
    return states_.write_delta(out, table, record.heading, record.baselines, state);

  if (record.heading.form == Form::full && space_of(record.key) == Space::entity) {
    write_identity(out, *format_, {table.kind, record.entry->generation});
  }
  StateCoder::write_full(out, table, state);
}

}  // namespace tactus
