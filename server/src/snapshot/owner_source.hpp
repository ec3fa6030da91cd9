#pragma once

#include "snapshot/snapshot_source.hpp"

namespace tactus {

// What the records of owner-only fields are made from. They have a log of their own, so the one that everybody's
// snapshots share never holds such a value.
class OwnerSource {
 public:
  // Both must outlive it. The format is of the fields for owners.
  OwnerSource(const Schema& schema, const SnapshotFormat& format, Rate send_rate)
      : format_{&format}, owned_{schema}, source_{format, send_rate, 0} {}

  // As SceneLog::record.
  std::size_t record(std::int64_t tick, const Scene& scene);
  [[nodiscard]] SnapshotSource& source() noexcept { return source_; }

 private:
  const SnapshotFormat* format_;
  Scene owned_;  // those records of the game's scene that have an owner and such a field
  SnapshotSource source_;
};

}  // namespace tactus
