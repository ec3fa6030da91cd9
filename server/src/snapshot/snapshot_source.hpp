#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "scenes/interest.hpp"
#include "snapshot/encoding_cache.hpp"
#include "snapshot/record_coder.hpp"
#include "snapshot/slice_turns.hpp"

namespace tactus {

// A snapshot has this many, whatever the budget, which headers or messages may have used up.
inline constexpr std::size_t least_records = 4;

// What one room's snapshots are made from. A client who has acknowledged whole snapshots of all that is not hidden
// differs from another such only in its baseline ticks. So those clients need no bookkeeping for each entity, and those
// with the same ticks share one encoding.
class SnapshotSource {
 public:
  // What to say of one key.
  struct Record {
    EntityKey key = 0;
    const SceneLog::Entry* entry = nullptr;  // null if it is gone
    RecordHeading heading;
    Baselines baselines;
  };

  // All that sets one such client apart from another.
  struct Knowledge {
    // The oldest tick after which it may have missed an exit.
    [[nodiscard]] std::int64_t horizon() const noexcept {
      return acked.oldest() == AckedTicks::never ? first_tick : acked.oldest();
    }

    const AckedScenes& acked;
    std::int64_t first_tick = AckedTicks::never;  // at which all that was public then appeared to it
  };
  using Shared = EncodingCache::Encoding;

  // The format must outlive it. Shared encodings are cut into pages of at most this size. A crowd is at least so many
  // players times entries.
  SnapshotSource(const SnapshotFormat& format, Rate send_rate, std::size_t page_bytes,
                 std::size_t least_crowd = SIZE_MAX);

  void prefetch() const noexcept;
  // As SceneLog::record. What was given out before is void.
  std::size_t record(std::int64_t tick, const Scene& scene);

  void keep_scenes(std::size_t count) { log_.keep_scenes(count); }
  void keep_half_a_second() { log_.keep_half_a_second(); }
  void keep_scenes_since(std::int64_t baseline) { log_.keep_scenes_since(baseline); }
  [[nodiscard]] const SceneLog& log() const noexcept { return log_; }
  [[nodiscard]] bool is_plain(PlayerId viewer) const noexcept { return interest_.is_plain(log_, viewer); }
  // It lasts until the next call.
  [[nodiscard]] const std::vector<Interest::Seen>& seen_by(PlayerId viewer, const PlayerSet& left_out = {}) {
    return interest_.list(log_, viewer, left_out);
  }
  // The players whose records have been the same since this tick. It lasts until the next call.
  [[nodiscard]] const PlayerSet& players_unchanged_since(std::int64_t tick) noexcept;

  // Whether choosing entities for each player would take most of a tick, and slices can be chosen instead.
  [[nodiscard]] bool is_crowd() const noexcept { return is_crowd_; }
  // Only of a crowd.
  [[nodiscard]] SlicedScene& sliced_scene() noexcept { return *sliced_scene_; }

  // False if a baseline is too old. In a crowd, an old one will do for as long as the log has the exits since then.
  [[nodiscard]] bool can_share_with(const Knowledge& client,
                                    std::int64_t history_ticks = SceneLog::not_yet) const noexcept;
  // The news of these slices. Nothing if it would take too many pages, or cannot be shared with this client.
  [[nodiscard]] std::optional<Shared> shared(const Knowledge& client, Slices slices, std::int64_t history_ticks);
  // For a client that can share: the news of its own entities, of its player and of the room, but for that in these
  // slices. It lasts as `blank_records` does.
  [[nodiscard]] std::span<const Record> plan_own(const Knowledge& client, PlayerId viewer, Slices slices,
                                                 std::int64_t history_ticks);
  [[nodiscard]] std::size_t most_pages() const noexcept;
  [[nodiscard]] const EncodingCache& pages() const noexcept { return encodings_; }

  // For a client that has had the entry since one tick, and has acknowledged its states at others.
  [[nodiscard]] static bool has_news(const SceneLog::Entry& entry, std::int64_t acked) noexcept {
    return acked < entry.resting_since;
  }
  // It fills in a blank record, since copying one that has just been written field by field stalls the processor.
  void plan(Record& record, const SceneLog::Entry& entry, std::int64_t since, const AckedTicks& acked,
            std::int64_t history_ticks) const noexcept;
  [[nodiscard]] Record plan_end(EntityKey key, std::int64_t tick) const noexcept;
  // Space for plans, which lasts until the source is next used for a client.
  [[nodiscard]] std::vector<Record>& blank_records() noexcept {
    records_.clear();
    return records_;
  }
  // Once for each datagram, and then for each of its records.
  void begin_datagram() noexcept;
  // It must leave room for the end of the list, and the spare bits.
  [[nodiscard]] bool write_if_fits(BitWriter& out, const Record& record, std::int64_t spare_bits) noexcept {
    const auto before = out;
    write(out, record, 0);
    const bool fits = out.bits_left() >= HeadingCoder::end_bits + spare_bits;
    if (!fits) out = before;
    return fits;
  }

  // The latest exit after this tick of each key that has no public entry now, in order of key. It lasts until the next
  // call.
  [[nodiscard]] const std::vector<SceneLog::Exit>& exits_after(std::int64_t tick);

 private:
  void weigh_slices();
  void plan_news(std::vector<Record>& records, const SceneLog::Entry& entry, const Knowledge& client,
                 std::int64_t history_ticks) const;
  // It lasts until the thread's next call.
  [[nodiscard]] std::span<const Record> plan_shared(const Knowledge& client, Slices slices, std::int64_t history_ticks,
                                                    std::size_t most_records);
  [[nodiscard]] bool encode_shared(const Knowledge& client, Slices slices, std::int64_t history_ticks);
  void write(BitWriter& out, const Record& record, std::size_t run) noexcept;
  // Returns how many of the records fit.
  std::size_t write_page(BitWriter& out, std::span<const Record> records) noexcept;

  const SnapshotFormat* format_;
  SceneLog log_;
  Interest interest_;
  HeadingCoder headings_;
  StateCoder states_;
  std::size_t least_crowd_;
  bool is_crowd_ = false;
  std::unique_ptr<SlicedScene> sliced_scene_;  // null until it has been one

  EncodingCache encodings_;
  std::vector<Record> records_;
  std::vector<SceneLog::Exit> exits_;
  std::optional<std::int64_t> unchanged_since_;
  PlayerSet unchanged_players_;
};

}  // namespace tactus
