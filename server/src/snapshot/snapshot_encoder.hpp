#pragma once

#include <memory>

#include "snapshot/entity_baselines.hpp"

namespace tactus {

// Tells one client what it does not yet know of a room. While the client is *in step*, which is when it sees all that
// is not hidden and each snapshot fits a datagram, it gets a shared encoding. Otherwise its entity baselines take over.
class SnapshotEncoder {
 public:
  // Works out what to send of the source's newest scene. Nobody else may use the source until the last `write`.
  // The client keeps states for `history_ticks`.
  void begin(SnapshotSource& source, PlayerId viewer, std::int64_t budget_bytes, std::int64_t history_ticks);
  // Instead, for a scene that is not sent.
  void skip(SnapshotSource& source);
  // As those of EntityBaselines, for a hand-over.
  [[nodiscard]] std::vector<EntityKey> shown_keys(SnapshotSource& source) {
    skip(source);
    return baselines_->shown_keys();
  }
  void inherit(const std::vector<EntityKey>& keys, std::int64_t tick) { baselines_->inherit(keys, tick); }
  // The least room in which `write` may be called.
  [[nodiscard]] std::int64_t least_bits() const noexcept {
    return (shared_ && !is_written_ ? shared_->bits : HeadingCoder::end_bits) + DatagramEnd::max_bits;
  }
  // Writes as many records as fit, and whether the snapshot ends here, which it returns. `last` ends it in any case,
  // and otherwise `goes_on` keeps it from ending.
  bool write(BitWriter& out, PacketNumber packet, bool last, bool goes_on = false);
  // Whether there is more news than the budget allows.
  [[nodiscard]] bool is_over_budget() const noexcept { return !shared_ && baselines_->is_over_budget(); }
  // Whether that snapshot left news for a later one.
  [[nodiscard]] bool deferred() const noexcept { return !shared_ && baselines_->deferred(); }
  // Whether the client has acknowledged all of the scene of this tick, which is the newest.
  [[nodiscard]] bool has_delivered(std::int64_t tick) const noexcept {
    return tick_ == tick && (acked_.newest == tick || (!shared_ && baselines_->are_current()));
  }

  [[nodiscard]] std::int64_t tick() const noexcept { return tick_; }
  // How many of the records that appeared to the client on this tick it has never acknowledged.
  [[nodiscard]] std::size_t unacknowledged_since(std::int64_t tick) const noexcept {
    return shared_ ? 0 : baselines_->unacknowledged_since(tick);
  }

  void on_acked(PacketNumber packet) noexcept;
  void prefetch() const noexcept { whole_.prefetch_ends(); }

 private:
  // A datagram that had all the news.
  struct Whole {
    PacketNumber packet = 0;
    std::int64_t tick = 0;
  };

  SnapshotSource* source_ = nullptr;
  std::int64_t tick_ = AckedTicks::never;
  std::optional<SnapshotSource::Shared> shared_;
  bool may_be_whole_ = false;
  bool is_written_ = false;

  // Both begin again whenever the client's view is not plain.
  Ring<Whole> whole_{32};
  AckedTicks acked_;
  // Not kept up while the client is in step, and so not worth a place in the cache.
  std::unique_ptr<EntityBaselines> baselines_ = std::make_unique<EntityBaselines>();
};

}  // namespace tactus
