#pragma once

#include <array>
#include <optional>
#include <vector>

#include <tactus/time.hpp>

#include "snapshot/record_format.hpp"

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
// After their fields, a player has these, except in the record that is for them alone.
inline constexpr std::size_t player_name_words = max_name_bytes / 4;
inline constexpr std::size_t player_extra_words = 1 + player_name_words;

// The layout of one kind's states, or of the players' or the room's.
struct Table {
  std::size_t kind = 0;
  RecordFormat fields;
  std::vector<WordFormat> words;  // of every word from the first_field_word on
  std::size_t first_model = 0;    // where its words that are not sparse begin among those of all tables
  double tick_seconds = 0;

  [[nodiscard]] std::size_t state_words() const noexcept { return first_field_word + words.size(); }
  [[nodiscard]] std::span<const WordFormat> sparse_words() const noexcept {
    return std::span{words}.first(fields.sparse_words());
  }
  [[nodiscard]] std::span<const WordFormat> dense_words() const noexcept {
    return std::span{words}.subspan(fields.sparse_words());
  }

  // Whether there are places between two states. With another parent, the same numbers are another place.
  [[nodiscard]] bool is_continuous(Words from, Words to) const noexcept {
    return from[teleports_word] == to[teleports_word] &&
           fields.has_same_parent(from.subspan(first_field_word), to.subspan(first_field_word));
  }

  // Each fills a whole state, and returns how many values had to be clamped.
  std::size_t pack(const Record& record, std::span<Word> state, Word owner = 0, Word teleports = 0) const {
    state[owner_word] = owner;
    state[teleports_word] = teleports;
    return fields.pack(record, state.subspan(first_field_word));
  }
  std::size_t pack(const Entity& entity, std::span<Word> state) const {
    return pack(entity, state, entity.owner ? *entity.owner + 1U : 0, entity.teleports);
  }
  std::size_t pack(const Player& player, std::span<Word> state) const {
    if (const auto extra = state.subspan(first_field_word + fields.words().size()); !extra.empty()) {
      extra[0] = player.away ? 1 : 0;
      pack_text(player.name, extra.subspan(1));
    }
    return pack(player, state, 0, 0);
  }
};

// Throws std::invalid_argument.
[[noreturn]] void refuse_twins(std::uint32_t index);

class SnapshotFormat {
 public:
  SnapshotFormat(const Schema& schema, Rate tick_rate, Rate send_rate, FieldSet set = FieldSet::all);

  // The kind matters only in the entity space.
  [[nodiscard]] const Table& table(Space space, std::size_t kind = 0) const noexcept {
    return tables_[space == Space::entity ? kind : kind_count() + static_cast<std::size_t>(space) - 1];
  }
  [[nodiscard]] std::size_t kind_count() const noexcept { return tables_.size() - 2; }
  [[nodiscard]] std::size_t model_count() const noexcept { return model_count_; }
  [[nodiscard]] std::size_t most_state_words() const noexcept { return most_state_words_; }
  [[nodiscard]] FieldSet field_set() const noexcept { return set_; }

  // A client keeps each entity's states for this long before its newest, and one more.
  [[nodiscard]] std::int64_t history_ticks() const noexcept { return history_ticks_; }
  // The same for a client that has said that it keeps more.
  [[nodiscard]] std::int64_t long_history_ticks() const noexcept { return 5 * history_ticks_ / 2; }

 private:
  std::vector<Table> tables_;
  std::size_t model_count_ = 0;
  std::size_t most_state_words_ = 0;
  std::int64_t history_ticks_;
  FieldSet set_;
};

}  // namespace tactus
