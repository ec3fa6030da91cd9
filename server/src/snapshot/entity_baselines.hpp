#pragma once

#include <vector>

#include "snapshot/snapshot_source.hpp"
#include "transport/packet.hpp"

namespace tactus {

// What one client has been told of each entity, and has acknowledged. With it, a snapshot may leave any entity out or
// span many datagrams, and none of those depends on one that might be lost.
class EntityBaselines {
 public:
  // Starts again from a client that has been sent shared encodings, up to `last_sent`.
  void restart(SnapshotSource& source, const SnapshotSource::Knowledge& client, std::int64_t last_sent);

  // The keys at which the client may hold something, but for the room's own.
  [[nodiscard]] std::vector<EntityKey> shown_keys() const;
  // Before anything else, for a client that another server has shown those keys. Each is either sent anew, or ends on
  // that tick.
  void inherit(const std::vector<EntityKey>& keys, std::int64_t tick);

  // Works out what to send of the source's newest scene. If that is more than the budget, the most urgent is chosen.
  void begin(SnapshotSource& source, PlayerId viewer, std::int64_t budget_bits, std::int64_t history_ticks);
  // Instead, all the news of these slices, and about so much of the player's own entities elsewhere.
  void begin(SnapshotSource& source, PlayerId viewer, Slices slices, std::int64_t own_bits, std::int64_t history_ticks);
  // Writes as many records as leave `spare_bits`, and the end of their list. Returns whether the snapshot ends here.
  bool write(SnapshotSource& source, BitWriter& out, PacketNumber packet, std::int64_t spare_bits);
  [[nodiscard]] bool is_over_budget() const noexcept { return deferred_; }
  // Whether news was left for a later snapshot.
  [[nodiscard]] bool deferred() const noexcept { return deferred_ || next_ < queue_.size(); }

  // Whether the client has acknowledged all that there was to tell at the last `begin`.
  [[nodiscard]] bool are_current() const noexcept;

  [[nodiscard]] std::size_t unacknowledged_since(std::int64_t tick) const noexcept;

  void on_acked(PacketNumber packet) noexcept;

 private:
  // All times are ticks.
  struct Baseline {
    EntityKey key = 0;
    const SceneLog::Entry* entry = nullptr;  // null once it is gone
    std::int64_t born = 0;                   // tells this entity from others that had its key
    std::int64_t since = 0;                  // when it appeared to this client, or when it went
    AckedTicks acked;
    float urgency = 0;
    bool is_own = false;
    bool may_have = false;  // the client may hold something at this key
  };

  // The next `count` of the sent keys went in one packet.
  struct Sent {
    PacketNumber packet = 0;
    std::int64_t tick = 0;
    std::size_t first_key = 0;  // counted from the start of the session
    std::size_t count = 0;      // 0 once acknowledged
  };

  [[nodiscard]] bool has_news(const Baseline& baseline) const noexcept;
  void queue_news(SnapshotSource& source, PlayerId viewer);
  void plan(SnapshotSource& source, std::int64_t history_ticks);
  void unsettle_players(SnapshotSource& source, std::int64_t last_tick);
  void follow(SnapshotSource& source, PlayerId viewer);
  void trim_once();
  void make_room(std::size_t entities);
  [[nodiscard]] std::ptrdiff_t records_in(std::int64_t bits) const noexcept;
  void choose(std::int64_t budget_bits);
  void forget_oldest_packet() noexcept;

  std::int64_t tick_ = 0;
  std::vector<Baseline> baselines_;  // in order of key
  // Those whose records the client has acknowledged at rest. They have no baseline, as everybody sees every player,
  // whatever their view.
  PlayerSet settled_players_;
  bool is_trimmed_ = false;

  std::vector<Baseline*> queue_;
  std::span<const SnapshotSource::Record> records_;  // one for each of those
  std::size_t next_ = 0;
  bool deferred_ = false;
  std::int64_t bits_left_ = 0;
  double bits_per_record_ = 64;

  Ring<Sent> sent_;
  Ring<EntityKey> sent_keys_;
  std::size_t forgotten_keys_ = 0;
};

}  // namespace tactus
