#pragma once

#include <algorithm>
#include <vector>

#include <tactus/saved_state.hpp>

#include "snapshot/snapshot_format.hpp"

namespace tactus {

// How a call of `Scene::show` finds its entity. The first release went by the index alone, and its saved states keep
// the result.
enum class ShowBy : std::uint8_t { id, index };

// One published scene, quantised: its entities, its players and the room, in order of key.
class PackedScene {
 public:
  struct Item {
    EntityKey key = 0;
    std::uint32_t generation = 0;
    std::uint32_t first_word = 0;
    const Table* table = nullptr;
    bool hidden = false;

    // Whether this is the same entity as an item of another scene.
    [[nodiscard]] bool continues(const Item& other) const noexcept {
      return key == other.key && generation == other.generation && table == other.table;
    }
  };

  // Replaces what it held, keeping its memory, and returns how many values had to be clamped.
  // Throws std::invalid_argument if two entities share an index.
  std::size_t pack(const SnapshotFormat& format, std::int64_t tick, const Scene& scene, ShowBy show_by = ShowBy::id);

  // The same from states that are quantised already. Keys must rise, and end with the room's.
  void begin(std::int64_t tick) noexcept;
  // Returns the place for its state, which lasts until the next call.
  std::span<Word> add(Item item);
  [[nodiscard]] std::vector<std::uint64_t>& sightings() noexcept { return sightings_; }
  // For one that was read: whether a game could have published it, if its keys rise and its states are in range.
  [[nodiscard]] bool is_well_formed() const noexcept;

  [[nodiscard]] std::size_t held_bytes() const noexcept {
    return items_.capacity() * sizeof(Item) + words_.capacity() * sizeof(Word);
  }
  [[nodiscard]] std::int64_t tick() const noexcept { return tick_; }
  // The room's is always there, and last.
  [[nodiscard]] const std::vector<Item>& items() const noexcept { return items_; }
  [[nodiscard]] const std::vector<std::uint64_t>& sightings() const noexcept { return sightings_; }
  [[nodiscard]] Words state(const Item& item) const noexcept {
    return Words{words_}.subspan(item.first_word, item.table->state_words());
  }
  [[nodiscard]] bool is_owned_by(const Item& item, PlayerId viewer) const noexcept {
    return item.key == make_key(Space::player, viewer) || state(item)[owner_word] == viewer + 1U;
  }
  [[nodiscard]] bool shows(const Item& item, PlayerId viewer) const noexcept {
    return !item.hidden || is_owned_by(item, viewer) ||
           std::ranges::binary_search(sightings_, sighting(viewer, index_of_key(item.key)));
  }

  void save(Writer& out) const;
  void load(Reader& in, const SnapshotFormat& format);

 private:
  [[nodiscard]] static std::uint64_t sighting(PlayerId viewer, std::uint32_t index) noexcept {
    return std::uint64_t{viewer} << 32U | index;
  }

  [[nodiscard]] bool is_replaced(EntityId id) const noexcept;

  std::int64_t tick_ = -1;
  std::vector<Item> items_;
  std::vector<Word> words_;
  std::size_t used_words_ = 0;
  std::vector<std::uint64_t> sightings_;  // sorted
};

}  // namespace tactus
