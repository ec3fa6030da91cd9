#pragma once

#include <memory>
#include <string>

#include "outbox/outbox.hpp"
#include "replication/replication.hpp"
#include "settings/settings.hpp"
#include "telemetry/counters.hpp"

namespace tactus {

// Sends each client a saved state and then every sealed frame, and keeps its simulation equal to the room's.
// All that it is given must outlive it.
[[nodiscard]] std::unique_ptr<Replication> make_lockstep_replication(const Settings& settings, Counters& counters,
                                                                     Outbox& outbox, const RoomSetup& room);

}  // namespace tactus
