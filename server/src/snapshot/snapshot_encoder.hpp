#pragma once

#include <memory>

#include "snapshot/entity_baselines.hpp"
#include "snapshot/own_page.hpp"

namespace tactus {

// Tells one client what it does not yet know of a room. While the client is *in step*, which is when it sees all that
// is not hidden and keeps acknowledging whole snapshots, it gets a shared encoding. Otherwise its entity baselines take
// over.
class SnapshotEncoder {
 public:
  // Works out what to send of the source's newest scene. Nobody else may use the source until the last `write`.
  // The client keeps states for `history_ticks`.
  void begin(SnapshotSource& source, PlayerId viewer, std::int64_t budget_bytes, std::int64_t history_ticks);
  // Instead, for a scene that is not sent.
  void skip(SnapshotSource& source, PlayerId viewer);
  // As those of EntityBaselines, for a hand-over.
  [[nodiscard]] std::vector<EntityKey> shown_keys(SnapshotSource& source) { return leave_step(source).shown_keys(); }
  void inherit(SnapshotSource& source, const std::vector<EntityKey>& keys, std::int64_t tick) {
    leave_step(source).inherit(keys, tick);
  }
  // The least room in which `write` may be called. Several pages wait for room, so that they hold up nothing else.
  [[nodiscard]] std::int64_t least_bits() const noexcept {
    return (in_step_ && shared_.pages == 1 && !is_written_ && !own_page_.is_due() ? shared_.bits
                                                                                  : HeadingCoder::end_bits) +
           DatagramEnd::max_bits;
  }
  // Writes as many records as fit, and whether the snapshot ends here, which it returns. `last` ends it in any case,
  // and otherwise `goes_on` keeps it from ending. The packets of one snapshot must be numbered in a row.
  bool write(BitWriter& out, PacketNumber packet, bool last, bool goes_on = false);
  // Whether there is more news than the budget allows.
  [[nodiscard]] bool is_over_budget() const noexcept {
    return sends_slices() || (!in_step_ && baselines_->is_over_budget());
  }
  [[nodiscard]] bool sends_slices() const noexcept { return !slices_.all(); }
  // Whether that snapshot left news for a later one.
  [[nodiscard]] bool deferred() const noexcept { return sends_slices() || is_cut_short(); }
  // Whether the client has acknowledged all of the scene of this tick, which is the newest.
  [[nodiscard]] bool has_delivered(std::int64_t tick) const noexcept {
    return tick_ == tick && (acked_.oldest() == tick || (!in_step_ && baselines_->are_current()));
  }

  [[nodiscard]] std::int64_t tick() const noexcept { return tick_; }
  // Just after the first `begin`, how many records the first scene has. Later, 0 once all of them are acknowledged.
  [[nodiscard]] std::size_t missing_of_first_scene() const noexcept;

  void on_acked(PacketNumber packet);
  void prefetch() const noexcept { whole_.prefetch_ends(); }

 private:
  // A snapshot that had all the news of its slices.
  struct Whole {
    PacketNumber first_packet = 0;
    std::int64_t tick = 0;
    Slices slices;
    std::uint32_t packets = 0;
    std::uint32_t acked = 0;
  };

  [[nodiscard]] SnapshotSource::Knowledge knowledge() const noexcept { return {acked_, first_tick_}; }
  EntityBaselines& leave_step(SnapshotSource& source);
  void write_own_page(BitWriter& out, PacketNumber packet);
  [[nodiscard]] bool write_page(BitWriter& out) noexcept;
  void end_snapshot(PacketNumber packet);
  [[nodiscard]] bool is_cut_short() const noexcept { return in_step_ ? pages_left_ > 0 : baselines_->deferred(); }

  SnapshotSource* source_ = nullptr;
  std::int64_t first_tick_ = AckedTicks::never;
  std::int64_t tick_ = AckedTicks::never;
  bool in_step_ = true;
  bool is_plain_ = false;
  bool is_written_ = false;

  // Of the latest snapshot.
  Slices slices_ = all_slices;
  SnapshotSource::Shared shared_;
  std::size_t pages_left_ = 0;
  OwnPage own_page_;
  std::uint32_t packets_ = 0;
  std::int64_t bits_ = 0;

  // Both begin again whenever the client's view is not plain.
  Ring<Whole> whole_;
  AckedScenes acked_;
  SliceTurns turns_;
  // Null until the client is first out of step, and not kept up while it is in step.
  std::unique_ptr<EntityBaselines> baselines_;
};

}  // namespace tactus
