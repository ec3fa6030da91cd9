#pragma once

#include <optional>
#include <vector>

#include "snapshot/snapshot_format.hpp"
#include "util/bits.hpp"

// The records of one datagram of a snapshot, as bits.
namespace tactus {

// What a record says besides its key and its state. Ages are in ticks before the snapshot's.
struct RecordHeading {
  enum class Form : std::uint8_t {
    delta,     // against a prediction from the baselines
    restated,  // the whole state of an entity that the client knows
    full,      // a new entity
    gone,
  };

  Form form = Form::delta;
  // The state will hold until further news.
  bool resting = false;
  // Of the newer baseline, or of a tick at which the client knew the entity; of its appearance; or of its end.
  std::int64_t age = 0;
  // From the older baseline to the newer. At 0 they are one.
  std::int64_t gap = 0;
  // The entity lay at rest until this long ago; 0 if the client knows.
  std::int64_t woke_age = 0;

  bool operator==(const RecordHeading&) const = default;
};

// Codes the keys and headings. A record that is like the one before costs a bit, or in a run nothing.
class HeadingCoder {
 public:
  static constexpr std::int64_t end_bits = 3;
  // Records that cost no bits must not cost the reader without bound.
  static constexpr std::size_t max_run = 63;

  // Keys must rise. `run` promises that this many more records follow, each with the next key and the same heading.
  void write(BitWriter& out, EntityKey key, const RecordHeading& heading, std::size_t run = 0) noexcept;
  static void write_end(BitWriter& out) noexcept { out.bits(0, end_bits); }

  // Moves to the next record; false at the end, or if the reader failed.
  [[nodiscard]] bool read(BitReader& in) noexcept;
  [[nodiscard]] EntityKey key() const noexcept { return next_key_ - 1; }
  [[nodiscard]] const RecordHeading& heading() const noexcept { return *heading_; }

 private:
  // Where the gap to a key in this space is counted from.
  [[nodiscard]] EntityKey gap_origin(Space space) const noexcept { return std::max(next_key_, make_key(space, 0)); }
  void write_heading(BitWriter& out, EntityKey key, const RecordHeading& heading) noexcept;
  void read_heading(BitReader& in) noexcept;

  EntityKey next_key_ = 0;
  std::optional<RecordHeading> heading_;
  std::size_t run_ = 0;
};

// What follows the last record of a datagram.
struct DatagramEnd {
  static constexpr std::int64_t max_bits = 2;

  bool ends_snapshot = false;
  bool deferred = false;  // if it does: news was left for a later snapshot

  bool operator==(const DatagramEnd&) const = default;
};

inline void write_datagram_end(BitWriter& out, const DatagramEnd& end) noexcept {
  if (out.flag(end.ends_snapshot)) out.flag(end.deferred);
}

[[nodiscard]] inline DatagramEnd read_datagram_end(BitReader& in) noexcept {
  const bool ends_snapshot = in.flag();
  return {ends_snapshot, ends_snapshot && in.flag()};
}

// What the record of a new entity says before its state. That of a player or the room says nothing.
struct EntityIdentity {
  std::size_t kind = 0;
  std::uint32_t generation = 0;

  bool operator==(const EntityIdentity&) const = default;
};

inline void write_identity(BitWriter& out, const SnapshotFormat& format, const EntityIdentity& identity) noexcept {
  out.bits(identity.kind, bits_for(format.kind_count()));
  out.golomb(identity.generation, 0);
}

[[nodiscard]] inline EntityIdentity read_identity(BitReader& in, const SnapshotFormat& format) noexcept {
  const auto kind = in.bits(bits_for(format.kind_count()));
  const auto generation = in.golomb(0);
  if (kind >= format.kind_count() || generation > UINT32_MAX) in.fail();
  return {static_cast<std::size_t>(kind), static_cast<std::uint32_t>(generation)};
}

// Two whole states of one entity that both ends have.
struct Baselines {
  const Word* newer = nullptr;
  const Word* older = nullptr;
};

// Codes the states. Each word's code adapts to the residuals that came before it in the datagram.
class StateCoder {
 public:
  explicit StateCoder(const SnapshotFormat& format) : models_(format.model_count()) {}

  void begin_datagram() noexcept { std::ranges::fill(models_, Model{}); }

  static void write_full(BitWriter& out, const Table& table, const Word* state) noexcept;
  static void read_full(BitReader& in, const Table& table, std::span<Word> state) noexcept;

  void write_delta(BitWriter& out, const Table& table, const RecordHeading& heading, Baselines baselines,
                   const Word* state) noexcept;
  void read_delta(BitReader& in, const Table& table, const RecordHeading& heading, Baselines baselines,
                  std::span<Word> state) noexcept;

 private:
  // The mean width of the codes so far. Unlike their mean, one outlier hardly moves it.
  struct Model {
    [[nodiscard]] unsigned order() const noexcept;
    void add(std::uint64_t code) noexcept;

    std::uint16_t width = 0;  // in sixteenths of a bit
    std::uint16_t count = 0;
  };

  std::vector<Model> models_;
};

}  // namespace tactus
