#pragma once

#include <memory>

#include "replication/replication.hpp"
#include "settings/settings.hpp"
#include "telemetry/counters.hpp"

namespace tactus {

// Sends each client what it may see of the scenes that the game publishes, delta-compressed and within its budget.
// All that it is given must outlive it and its feeds. The scene is scratch space, which rooms may share.
[[nodiscard]] std::unique_ptr<Replication> make_snapshot_replication(const Settings& settings, Counters& counters,
                                                                     Scene& scratch);

}  // namespace tactus
