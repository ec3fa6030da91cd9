#pragma once

#include "runtime/server_run.hpp"

namespace tactus {

// Drives the handshake server and room placement with the real clock and a real socket, until the tick threads have
// ended.
void run_handshakes(ServerRun& run);

}  // namespace tactus
