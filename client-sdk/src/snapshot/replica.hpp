#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "history/scene_interpolator.hpp"
#include "snapshot/record_coder.hpp"
#include "snapshot/state_history.hpp"

namespace tactus {

// What a client knows of the server's scenes: for each entity, the states that it was sent. They are both the
// baselines of later deltas and the samples to interpolate between.
class Replica {
 public:
  static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

  struct LifeId {
    EntityKey key = 0;
    std::int64_t start = 0;

    auto operator<=>(const LifeId&) const = default;  // NOLINT(modernize-use-nullptr): it takes the implied 0 for one
  };

  // One entity's time in the scene. A key can have several, one after another.
  struct Life {
    LifeId id;
    std::int64_t end = never;
    std::int64_t still_from = never;  // the tick of the newest state, if that is at rest
    SceneInterpolator::Version version = SceneInterpolator::no_version;
    const Table* table = nullptr;  // null if all that is known is that the key was empty at its start
    std::uint32_t generation = 0;
    StateHistory states;  // each with one more word: whether the entity was at rest
  };

  // The second format is of the owner-only fields, if the schema has any. Both must outlive it.
  explicit Replica(const SnapshotFormat& format, const SnapshotFormat* owner_format = nullptr);

  // Takes in one datagram's records, and returns whether it ends its snapshot. Fails the reader if the datagram is
  // malformed, or so late that its baselines are gone. Whatever was taken in before that is still true.
  bool read(BitReader& in, std::int64_t tick);

  // Interpolates what exists at this tick. With no later state, an entity carries on for at most `overshoot` ticks, or
  // for a quarter of a second while the server is sending entities in turns. The interpolator must serve no other
  // replica.
  void interpolate(double tick, double overshoot, SceneInterpolator& interpolator) const;

  // The latest tick, up to `newest`, for which the state of the entity with this index is known and not merely old.
  [[nodiscard]] std::int64_t known_through(std::uint32_t index, std::int64_t newest) const noexcept;
  // Whether it has been sent a state of this entity at that tick or later, or its end.
  [[nodiscard]] bool has_news_of(EntityId id, std::int64_t tick) const noexcept;

  [[nodiscard]] std::int64_t newest_tick() const noexcept { return newest_; }
  [[nodiscard]] std::size_t lives_begun_at(std::int64_t tick) const noexcept;
  void keep_long_history() noexcept;
  [[nodiscard]] bool has_long_history() const noexcept { return history_ticks_ > format_->history_ticks(); }
  // In order of id.
  [[nodiscard]] const std::vector<Life>& lives() const noexcept { return lives_; }

 private:
  using Samples = std::array<SceneInterpolator::Sample, 2>;

  void read_records(BitReader& in, std::int64_t tick);
  [[nodiscard]] static bool exists_at(const Life& life, std::int64_t tick) noexcept {
    return tick >= life.id.start && tick < life.end && life.states.size() > 0;
  }
  [[nodiscard]] static Samples samples_at(const Life& life, std::int64_t tick, bool may_overshoot) noexcept;
  [[nodiscard]] bool read_record(BitReader& in, std::int64_t tick, EntityKey key, const RecordHeading& heading);
  // The last life of this key that began by this tick. It searches on from the one before, as a datagram's keys rise.
  [[nodiscard]] Life* find(const LifeId& id) noexcept;
  Life* read_change(BitReader& in, const LifeId& baseline, const RecordHeading& heading);
  Life* read_full(BitReader& in, const LifeId& id);
  Life* begin_life(const LifeId& id);
  void store(Life& life, std::int64_t tick, const RecordHeading& heading);
  void admit_newcomers();

  const SnapshotFormat* format_;
  StateCoder states_;
  std::int64_t history_ticks_ = format_->history_ticks();
  std::vector<Life> lives_;
  std::size_t cursor_ = 0;
  // The lives that this datagram began. They join the others at its end, so that those move once at most.
  std::vector<Life> newcomers_;
  SceneInterpolator::Version versions_ = SceneInterpolator::no_version;
  std::int64_t newest_ = 0;
  std::optional<std::int64_t> deferred_at_;  // the latest snapshot that left something for later
  std::int64_t next_sweep_ = 0;
  std::vector<Word> state_;
  std::unique_ptr<Replica> own_;  // of the owner-only fields
};

}  // namespace tactus
