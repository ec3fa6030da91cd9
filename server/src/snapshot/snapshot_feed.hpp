#pragma once

#include <memory>

#include "replication/client_feed.hpp"
#include "settings/settings.hpp"
#include "snapshot/owner_source.hpp"
#include "tempo.hpp"

namespace tactus {

// All that the feeds of one room draw on. Its last snapshot may have to outlast the room.
struct SnapshotSources {
  explicit SnapshotSources(const Settings& settings);

  // As SceneLog::record.
  std::size_t record(std::int64_t tick, const Scene& scene) {
    return everybody.record(tick, scene) + (owners ? owners->record(tick, scene) : 0);
  }

  SnapshotSource everybody;
  std::unique_ptr<OwnerSource> owners;  // null unless the schema has owner-only fields
  Tempo tempo;
};

// With the features of the viewer's connection.
[[nodiscard]] std::unique_ptr<ClientFeed> make_snapshot_feed(const Settings& settings, Counters& counters,
                                                             std::shared_ptr<SnapshotSources> sources, PlayerId viewer,
                                                             Features features);

}  // namespace tactus
