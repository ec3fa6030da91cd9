#pragma once

#include "runtime/server_run.hpp"

namespace tactus {

// Drives the coordinator with the real clock and a real socket, until the tick threads have ended.
void run_handshakes(ServerRun& run, const KeptNames& kept);

}  // namespace tactus
