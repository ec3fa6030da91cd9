#include "snapshot/snapshot_source.hpp"

#include <algorithm>

#include "util/prefetch.hpp"

namespace tactus {
namespace {

using Form = RecordHeading::Form;

// Past this, the clients are so unlike each other that looking for a match costs more than it saves.
constexpr std::size_t max_encodings = 64;
constexpr std::size_t max_longest_encodings = 16;
constexpr std::size_t max_prefetched_records = 128;

}  // namespace

SnapshotSource::SnapshotSource(const SnapshotFormat& format, Rate send_rate, std::size_t max_shared_bytes)
    : format_{&format}, log_{format, send_rate}, states_{format}, max_shared_bytes_{max_shared_bytes} {
  encodings_.reserve(max_encodings);
  encoded_.reserve(max_longest_encodings * max_shared_bytes);
}

void SnapshotSource::prefetch() const noexcept {
  log_.prefetch();
  prefetch_line(encodings_.data());
  prefetch_all(std::span{records_}.first(std::min(records_.size(), max_prefetched_records)));
  prefetch_all(std::span{encoded_}.first(encoded_bytes_));
}

std::size_t SnapshotSource::record(std::int64_t tick, const Scene& scene) {
  encodings_.clear();
  encoded_bytes_ = 0;
  const auto clamped = log_.record(tick, scene);
  interest_.follow(log_, scene);
  return clamped;
}

std::optional<SnapshotSource::Shared> SnapshotSource::shared(const AckedTicks& acked, std::int64_t history_ticks) {
  const auto gap = acked.gap(log_.tick());
  for (const auto& known : encodings_) {
    if (known.baseline == acked.newest && known.gap == gap && known.history_ticks == history_ticks) return known.shared;
  }
  if (log_.frame_at(acked.newest, history_ticks) == nullptr) return std::nullopt;
  // Whoever was given the earlier ones has written them by now.
  if (encodings_.size() == max_encodings || encoded_bytes_ + max_shared_bytes_ > encoded_.capacity()) {
    encodings_.clear();
    encoded_bytes_ = 0;
  }
  return encodings_.emplace_back(Encoding{acked.newest, gap, history_ticks, encode_shared(acked, history_ticks)})
      .shared;
}

[[gnu::flatten]] void SnapshotSource::plan_shared(const AckedTicks& acked, std::int64_t history_ticks) {
  const auto& exits = exits_after(acked.newest);
  auto exit = exits.begin();
  records_.clear();
  for (const auto& entry : log_.entries()) {
    for (; exit != exits.end() && exit->key < entry.key; ++exit) records_.push_back(plan_end(exit->key, exit->tick));
    if (entry.public_since > acked.newest) {
      if (!entry.is_hidden()) records_.push_back(plan(entry, entry.public_since, {}, history_ticks));
    } else if (has_news(entry, acked.newest)) {
      prefetch_states(records_.emplace_back(plan(entry, entry.public_since, acked, history_ticks)));
    }
    // Every record takes a bit or more, so these could not fit.
    if (records_.size() > 8 * max_shared_bytes_) return;
  }
}

std::optional<SnapshotSource::Shared> SnapshotSource::encode_shared(const AckedTicks& acked,
                                                                    std::int64_t history_ticks) {
  plan_shared(acked, history_ticks);
  if (records_.size() > 8 * max_shared_bytes_) return std::nullopt;
  encoded_.resize(std::max(encoded_.size(), encoded_bytes_ + max_shared_bytes_));
  BitWriter out{MutableBytes{encoded_}.subspan(encoded_bytes_, max_shared_bytes_)};
  begin_datagram();
  for (auto first = records_.begin(); first != records_.end() && out.bits_left() >= 0;) {
    const auto limit = first + std::min<std::ptrdiff_t>(records_.end() - first, HeadingCoder::max_run + 1);
    auto last = first + 1;
    while (last != limit && last->key == last[-1].key + 1 && last->heading == first->heading) ++last;
    write(out, *first, static_cast<std::size_t>(last - first - 1));
    while (++first != last) write(out, *first);
  }
  HeadingCoder::write_end(out);
  if (out.bits_left() < 0) return std::nullopt;

  const Shared shared{encoded_bytes_, 8 * static_cast<std::int64_t>(max_shared_bytes_) - out.bits_left()};
  encoded_bytes_ += out.finish().size();
  return shared;
}

void SnapshotSource::write(BitWriter& out, const Shared& shared) const noexcept {
  out.append(Bytes{encoded_}.subspan(shared.first_byte), static_cast<std::size_t>(shared.bits));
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

SnapshotSource::Record SnapshotSource::plan(const SceneLog::Entry& entry, std::int64_t since, const AckedTicks& acked,
                                            std::int64_t history_ticks) const noexcept {
  const auto tick = log_.tick();
  const bool missed_waking = entry.woke >= since && acked.newest <= entry.woke;
  Record record{entry.key,
                &entry,
                {.form = Form::full,
                 .resting = entry.resting_since != SceneLog::not_yet,
                 .age = tick - since,
                 .woke_age = missed_waking ? tick - entry.woke : 0}};
  if (acked.newest == AckedTicks::never) return record;

  // A state at rest is good until the end of that rest, however long ago it was sent.
  const bool rested = missed_waking && acked.newest >= entry.rested;
  const auto baseline = rested ? entry.woke : acked.newest;
  const auto* newer = baseline >= entry.revised ? log_.frame_at(baseline, history_ticks) : nullptr;
  record.heading.form = newer != nullptr ? Form::delta : Form::restated;
  record.heading.age = tick - baseline;
  if (newer == nullptr) return record;

  const auto gap = acked.gap(tick);
  const auto earlier = baseline - gap;
  const auto* older =
      !rested && earlier >= std::max(entry.revised, since) ? log_.frame_at(earlier, history_ticks) : nullptr;
  record.heading.gap = older != nullptr ? gap : 0;
  record.baselines = {newer + entry.offset, (older != nullptr ? older : newer) + entry.offset};
  return record;
}

SnapshotSource::Record SnapshotSource::plan_end(EntityKey key, std::int64_t tick) const noexcept {
  return {key, nullptr, {.form = Form::gone, .age = log_.tick() - tick}};
}

void SnapshotSource::prefetch_states(const Record& record) const noexcept {
  if (record.baselines.newer == nullptr) return;
  for (const auto* state : {log_.newest() + record.entry->offset, record.baselines.newer, record.baselines.older})
    prefetch_line(state + first_field_word);
}

void SnapshotSource::begin_datagram() noexcept {
  headings_ = {};
  states_.begin_datagram();
}

void SnapshotSource::write(BitWriter& out, const Record& record, std::size_t run) noexcept {
  headings_.write(out, record.key, record.heading, run);
  if (record.entry == nullptr) return;
  const auto& table = *record.entry->table;
  const auto* state = log_.newest() + record.entry->offset;
  if (record.heading.form == Form::delta)
    return states_.write_delta(out, table, record.heading, record.baselines, state);

  if (record.heading.form == Form::full && space_of(record.key) == Space::entity) {
    write_identity(out, *format_, {table.kind, record.entry->generation});
  }
  StateCoder::write_full(out, table, state);
}

}  // namespace tactus
