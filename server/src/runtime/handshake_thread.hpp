#pragma once

#include "coordinator/inheritance.hpp"
#include "runtime/server_run.hpp"

namespace tactus {

// Drives the coordinator with the real clock and a real socket, until the tick threads have ended.
void run_handshakes(ServerRun& run, Inheritance inheritance);

}  // namespace tactus
