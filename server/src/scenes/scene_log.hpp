#pragma once

#include <limits>
#include <vector>

#include "scenes/player_set.hpp"
#include "snapshot/snapshot_format.hpp"
#include "util/ring.hpp"

namespace tactus {

// A room's latest published scenes, quantised. All its players share it. From its first change on, an entity keeps one
// place in every frame of words, so its state at any recent tick is found without a search. Until then its state is
// kept only once. All times are ticks.
class SceneLog {
 public:
  static constexpr std::int64_t not_yet = std::numeric_limits<std::int64_t>::max();

  struct Entry {
    [[nodiscard]] bool is_hidden() const noexcept { return public_since == not_yet; }
    [[nodiscard]] bool is_constant() const noexcept { return changed == born; }

    EntityKey key = 0;
    const Table* table = nullptr;
    std::uint32_t generation = 0;
    std::uint32_t first_offset = 0;  // of its first state
    std::uint32_t offset = 0;        // of its state in a frame, once that has changed
    std::int64_t changed = 0;
    std::int64_t resting_since = not_yet;
    std::int64_t public_since = not_yet;
    std::int64_t born = 0;
    std::int64_t revised = 0;  // when a word that no delta carries last changed
    // Its last rest that is over, from the first tick to the last.
    std::int64_t rested = -1;
    std::int64_t woke = -1;
  };

  // An entity that all could see has gone, or been hidden.
  struct Exit {
    EntityKey key = 0;
    std::int64_t tick = 0;
    std::int64_t was_public_since = not_yet;  // only if it was hidden
  };

  SceneLog(const SnapshotFormat& format, Rate send_rate);

  // What the next `record` and its snapshots use, unless that is long enough for the processor to see it coming.
  void prefetch() const noexcept;
  // Returns how many values had to be clamped. Throws std::invalid_argument if two entities share an index.
  std::size_t record(std::int64_t tick, const Scene& scene);

  // From now on at least this many, if they fit in a bounded memory.
  void keep_scenes(std::size_t count) {
    if (count > ticks_.size()) deepen(count);
  }
  // It begins with half as many, but has the memory reserved.
  void keep_half_a_second() { keep_scenes(usual_depth_); }
  // The same, if a baseline of this tick and the one before it would otherwise be lost soon.
  void keep_scenes_since(std::int64_t baseline) {
    constexpr std::int64_t usual_gap = 4;
    if (std::max<std::int64_t>(baseline - usual_gap, 0) < tick_before(ticks_.size() - 2)) keep_half_a_second();
  }

  [[nodiscard]] std::int64_t tick() const noexcept { return tick_before(0); }
  // Of the scene this many before the newest; -1 if there was none.
  [[nodiscard]] std::int64_t tick_before(std::size_t scenes) const noexcept { return ticks_[slot_before(scenes)]; }
  // Null unless this tick was recorded, and both ends still keep it.
  [[nodiscard]] const Word* frame_at(std::int64_t at, std::int64_t history_ticks = not_yet) const noexcept;
  [[nodiscard]] const Word* state_in(const Word* frame, const Entry& entry) const noexcept {
    return entry.is_constant() ? &first_states_[entry.first_offset] : frame + entry.offset;
  }
  [[nodiscard]] const Word* newest_state(const Entry& entry) const noexcept {
    return state_in(frame_in(slot_before(0)), entry);
  }

  // What exists now, in order of key.
  [[nodiscard]] const std::vector<Entry>& entries() const noexcept { return entries_; }
  // The entry of the newest scene's entity at this place.
  [[nodiscard]] std::uint32_t entry_of(std::size_t entity) const noexcept {
    return entry_of_.empty() ? static_cast<std::uint32_t>(entity) : entry_of_[entity];
  }
  [[nodiscard]] const PlayerSet& players() const noexcept { return players_; }
  // Of one of those.
  [[nodiscard]] std::uint32_t entry_of_player(PlayerId player) const noexcept { return player_entries_[player]; }
  [[nodiscard]] bool is_for_owners() const noexcept { return format_->field_set() == FieldSet::for_owner; }
  [[nodiscard]] bool has_hidden() const noexcept { return has_hidden_; }
  // As the entry says, but from far less memory.
  [[nodiscard]] bool is_hidden(std::uint32_t entry) const noexcept { return has_hidden_ && hiding_[entry]; }
  // Oldest first.
  [[nodiscard]] const Ring<Exit>& exits() const noexcept { return exits_; }
  // All exits after this tick are there, and will still be after the next `record`.
  [[nodiscard]] std::int64_t exit_horizon() const noexcept { return exit_horizon_; }
  // After each `record`. Those since the oldest scene that is kept stay in any case.
  void keep_exits(std::size_t count) noexcept;

 private:
  // Gives out the offsets of states, and uses those that are given back for others of the same size.
  class Offsets {
   public:
    [[nodiscard]] std::uint32_t take(const Table& table) noexcept;
    void give_back(const Table& table, std::uint32_t offset);
    [[nodiscard]] std::size_t used_words() const noexcept { return used_words_; }

   private:
    std::size_t used_words_ = 0;
    std::vector<std::vector<std::uint32_t>> free_;  // by the size of a state
  };

  [[nodiscard]] std::size_t slot_before(std::size_t scenes) const noexcept {
    return (scenes_ - scenes) & (ticks_.size() - 1);
  }
  [[nodiscard]] const Word* frame_in(std::size_t slot) const noexcept { return words_.data() + slot * frame_words_; }
  [[nodiscard]] Word* frame_in(std::size_t slot) noexcept { return words_.data() + slot * frame_words_; }

  [[nodiscard]] bool has_the_entries_of(const Scene& scene) const noexcept;
  void deepen(std::size_t scenes);
  void follow_entries(const Scene& scene);
  void sort_entities(const Scene& scene);
  void retire(const Entry& entry);
  void reserve_frames(std::size_t depth);
  void widen_frames();
  void move_to_frames(Entry& entry);
  void follow_hiding(const Scene& scene);
  void follow_state(Entry& entry, std::int64_t now, const Word* state, const Word* before);

  const SnapshotFormat* format_;
  std::vector<Entry> entries_;
  std::vector<Entry> previous_;
  std::vector<std::uint32_t> order_;     // the scene's entities by index
  std::vector<std::uint32_t> entry_of_;  // the reverse; empty if the scene is in that order
  PlayerSet players_;
  std::vector<std::uint32_t> player_entries_;
  std::vector<bool> hiding_;
  bool has_hidden_ = false;
  Ring<Exit> exits_;
  std::int64_t exit_horizon_ = 0;

  std::size_t usual_depth_;
  std::vector<std::int64_t> ticks_;  // a ring, of a power of two
  std::size_t scenes_ = 0;
  std::vector<Word> words_;  // a frame for each of those
  std::size_t frame_words_ = 0;
  Offsets frame_offsets_;
  std::vector<Word> first_states_;
  Offsets first_offsets_;
  std::vector<Word> candidate_;  // the new state of a constant entry
};

}  // namespace tactus
