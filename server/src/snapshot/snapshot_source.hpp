#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "snapshot/interest.hpp"
#include "snapshot/record_coder.hpp"

namespace tactus {

// The ticks for which a client has acknowledged something: the newest, and which of the 63 before it.
struct AckedTicks {
  static constexpr std::int64_t never = -1;

  void add(std::int64_t tick) noexcept {
    if (tick > newest) mask = newest == never || tick - newest >= 64 ? 0 : mask << static_cast<unsigned>(tick - newest);
    newest = std::max(newest, tick);
    if (newest - tick < 64) mask |= std::uint64_t{1} << static_cast<unsigned>(newest - tick);
  }

  // From the newest to the one to predict with, or 0 if there is none. Over fewer ticks, rounding would swamp the
  // slope, the more so the further that has to reach.
  [[nodiscard]] std::int64_t gap(std::int64_t tick) const noexcept {
    const auto least = static_cast<unsigned>(std::clamp<std::int64_t>((tick - newest) / 8, 3, 32));
    return mask >> least == 0 ? 0 : least + static_cast<unsigned>(std::countr_zero(mask >> least));
  }

  std::int64_t newest = never;
  std::uint64_t mask = 0;
};

// What one room's snapshots are made from. A client who has acknowledged whole snapshots of all that is not hidden
// differs from another such only in its two baseline ticks. So those clients need no bookkeeping for each entity, and
// those with the same two share one encoding.
class SnapshotSource {
 public:
  // What to say of one key.
  struct Record {
    EntityKey key = 0;
    const SceneLog::Entry* entry = nullptr;  // null if it is gone
    RecordHeading heading;
    Baselines baselines;
  };

  // A list of records with its end.
  struct Shared {
    std::size_t first_byte = 0;
    std::int64_t bits = 0;
  };

  // The format must outlive it. No shared encoding is longer than `max_shared_bytes`.
  SnapshotSource(const SnapshotFormat& format, Rate send_rate, std::size_t max_shared_bytes);

  void prefetch() const noexcept;
  // As SceneLog::record. What was given out before is void.
  std::size_t record(std::int64_t tick, const Scene& scene);

  void keep_scenes(std::size_t count) { log_.keep_scenes(count); }
  [[nodiscard]] const SceneLog& log() const noexcept { return log_; }
  [[nodiscard]] bool is_plain(PlayerId viewer) const noexcept { return interest_.is_plain(log_, viewer); }
  // It lasts until the next call.
  [[nodiscard]] const std::vector<Interest::Seen>& seen_by(PlayerId viewer) { return interest_.list(log_, viewer); }

  // Nothing if it would be too long, or the baseline is too old.
  [[nodiscard]] std::optional<Shared> shared(const AckedTicks& acked, std::int64_t history_ticks);
  void write(BitWriter& out, const Shared& shared) const noexcept;

  // For a client that has had the entry since one tick, and has acknowledged its states at others.
  [[nodiscard]] static bool has_news(const SceneLog::Entry& entry, std::int64_t acked) noexcept {
    return acked < entry.resting_since;
  }
  [[nodiscard]] Record plan(const SceneLog::Entry& entry, std::int64_t since, const AckedTicks& acked,
                            std::int64_t history_ticks) const noexcept;
  [[nodiscard]] Record plan_end(EntityKey key, std::int64_t tick) const noexcept;
  // Space for plans, which lasts until the source is next used for a client.
  [[nodiscard]] std::vector<Record>& blank_records() noexcept {
    records_.clear();
    return records_;
  }
  void prefetch_states(const Record& record) const noexcept;
  // Once for each datagram, and then for each of its records.
  void begin_datagram() noexcept;
  void write(BitWriter& out, const Record& record, std::size_t run = 0) noexcept;

  // The latest exit after this tick of each key that has no public entry now, in order of key. It lasts until the next
  // call.
  [[nodiscard]] const std::vector<SceneLog::Exit>& exits_after(std::int64_t tick);

 private:
  struct Encoding {
    std::int64_t baseline = 0;
    std::int64_t gap = 0;
    std::int64_t history_ticks = 0;
    std::optional<Shared> shared;
  };

  void plan_shared(const AckedTicks& acked, std::int64_t history_ticks);
  [[nodiscard]] std::optional<Shared> encode_shared(const AckedTicks& acked, std::int64_t history_ticks);

  const SnapshotFormat* format_;
  SceneLog log_;
  Interest interest_;
  HeadingCoder headings_;
  StateCoder states_;
  std::size_t max_shared_bytes_;

  std::vector<Encoding> encodings_;
  Buffer encoded_;
  std::size_t encoded_bytes_ = 0;
  std::vector<Record> records_;
  std::vector<SceneLog::Exit> exits_;
};

}  // namespace tactus
