#pragma once

#include <array>
#include <optional>
#include <vector>

#include <tactus/time.hpp>

#include "bits.hpp"
#include "record_format.hpp"

// What both ends of the snapshot codec agree on. The room and each player are replicated as entities are, in spaces
// of their own, so one mechanism carries all three.
namespace tactus {

enum class Space : std::uint8_t { entity, player, room };

// A space and an index, which sort in that order.
using EntityKey = std::uint64_t;

[[nodiscard]] constexpr EntityKey make_key(Space space, std::uint32_t index) noexcept {
  return static_cast<EntityKey>(space) << 32U | index;
}
[[nodiscard]] constexpr Space space_of(EntityKey key) noexcept { return static_cast<Space>(key >> 32U); }
[[nodiscard]] constexpr std::uint32_t index_of_key(EntityKey key) noexcept { return static_cast<std::uint32_t>(key); }

// A state begins with these words, which no delta can change. The fields follow.
enum StateWord : std::uint8_t { owner_word, teleports_word, first_field_word };
// After their fields, a player has these.
inline constexpr std::size_t player_name_words = max_name_bytes / 4;
inline constexpr std::size_t player_extra_words = 1 + player_name_words;

using StateBuffer = std::array<Word, first_field_word + max_fields + player_extra_words + 1>;

// The layout of one kind's states, or of the players' or the room's.
struct Table {
  std::size_t kind = 0;
  RecordFormat fields;
  std::vector<std::uint64_t> levels;  // of every word after the first_field_word
  std::size_t first_model = 0;        // where its words begin among those of all tables

  [[nodiscard]] std::size_t state_words() const noexcept { return first_field_word + levels.size(); }
};

class SnapshotFormat {
 public:
  SnapshotFormat(const Schema& schema, Rate tick_rate, Rate send_rate);

  // The kind matters only in the entity space.
  [[nodiscard]] const Table& table(Space space, std::size_t kind = 0) const noexcept {
    return tables_[space == Space::entity ? kind : kind_count() + static_cast<std::size_t>(space) - 1];
  }
  [[nodiscard]] std::size_t kind_count() const noexcept { return tables_.size() - 2; }
  [[nodiscard]] std::size_t model_count() const noexcept { return model_count_; }

  // A client keeps each entity's states for this long before its newest, and one more.
  [[nodiscard]] std::int64_t history_ticks() const noexcept { return history_ticks_; }

 private:
  std::vector<Table> tables_;
  std::size_t model_count_ = 0;
  std::int64_t history_ticks_;
};

// What a record says besides its key and its state. Ages are in ticks before the snapshot's.
struct RecordHeading {
  enum class Form : std::uint8_t { delta, full, gone };

  Form form = Form::delta;
  // Of the baseline, for a delta; of the entity's appearance, for a full state; of its end, if it is gone.
  std::int64_t age = 0;
  // The state will hold until further news.
  bool resting = false;
  // The entity lay at rest until this long ago; 0 if the client knows.
  std::int64_t woke_age = 0;

  bool operator==(const RecordHeading&) const = default;
};

// Codes the keys and headings of one datagram. A record that continues a run of alike neighbours costs one bit.
class HeadingCoder {
 public:
  static constexpr std::int64_t end_bits = 3;

  // Keys must rise.
  void write(BitWriter& out, EntityKey key, const RecordHeading& heading) noexcept;
  static void write_end(BitWriter& out) noexcept;

  // Moves to the next record; false at the end, or if the reader failed.
  [[nodiscard]] bool read(BitReader& in) noexcept;
  [[nodiscard]] EntityKey key() const noexcept { return next_key_ - 1; }
  [[nodiscard]] const RecordHeading& heading() const noexcept { return *heading_; }

 private:
  // Where the gap to a key in this space is counted from.
  [[nodiscard]] EntityKey gap_origin(Space space) const noexcept { return std::max(next_key_, make_key(space, 0)); }

  EntityKey next_key_ = 0;
  std::optional<RecordHeading> heading_;
};

// Codes the states of one datagram. Each word's code adapts to the deltas that came before it in that datagram.
class StateCoder {
 public:
  explicit StateCoder(const SnapshotFormat& format) : means_(format.model_count()) {}

  void begin_datagram() noexcept;

  static void write_full(BitWriter& out, const Table& table, Words state) noexcept;
  static void read_full(BitReader& in, const Table& table, std::span<Word> state) noexcept;

  void write_delta(BitWriter& out, const Table& table, Words baseline, Words state) noexcept;
  // `state` holds the baseline, and is changed in place.
  void read_delta(BitReader& in, const Table& table, std::span<Word> state) noexcept;

 private:
  std::vector<std::uint64_t> means_;
};

}  // namespace tactus
