#pragma once

#include "snapshot/snapshot_source.hpp"

namespace tactus {

// What is a player's own cannot wait for its slice's turn, so it goes first, in a datagram that is not shared. It is
// coded against the slice's baselines, and so needs no acknowledgement.
class OwnPage {
 public:
  // The records must last until they are written.
  void begin(std::span<const SnapshotSource::Record> records, std::int64_t budget_bits) noexcept {
    const auto next = std::ranges::lower_bound(records, next_key_, {}, &SnapshotSource::Record::key);
    records_ = next == records.end() ? records : std::span{next, records.end()};
    budget_bits_ = budget_bits;
  }
  [[nodiscard]] bool is_due() const noexcept { return !records_.empty(); }

  // It stays due if no record fits. Otherwise those that are left go first the next time.
  void write(SnapshotSource& source, BitWriter& out) noexcept {
    const auto room_before = out.bits_left();
    source.begin_datagram();
    std::size_t count = 0;
    for (; count < records_.size() && (count < least_records || room_before - out.bits_left() < budget_bits_);
         ++count) {
      if (!source.write_if_fits(out, records_[count], DatagramEnd::max_bits)) break;
    }
    HeadingCoder::write_end(out);
    if (count == 0) return;
    next_key_ = count < records_.size() ? records_[count].key : 0;
    records_ = {};
  }

 private:
  std::span<const SnapshotSource::Record> records_;
  std::int64_t budget_bits_ = 0;
  EntityKey next_key_ = 0;
};

}  // namespace tactus
