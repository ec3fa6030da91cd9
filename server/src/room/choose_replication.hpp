#pragma once

#include "lockstep/lockstep_replication.hpp"
#include "session/shard_context.hpp"
#include "snapshot/snapshot_replication.hpp"

namespace tactus {

// The one place where a room's mode decides anything.
[[nodiscard]] inline std::unique_ptr<Replication> choose_replication(ShardContext& context, const RoomSetup& room) {
  return context.settings.is_lockstep()
             ? make_lockstep_replication(context.settings, context.counters, context.outbox, room)
             : make_snapshot_replication(context.settings, context.counters, context.scratch_scene);
}

}  // namespace tactus
