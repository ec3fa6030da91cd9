#pragma once

#include <memory>
#include <optional>

#include "runtime/monitor.hpp"
#include "runtime/slow_work.hpp"

namespace tactus {

// The parts of one run. Its threads share their ownership, so one that is stuck can be left behind.
struct ServerParts {
  // Opens the ports. Throws std::runtime_error.
  ServerParts(std::shared_ptr<const Settings> settings, std::shared_ptr<const KeyRing> keys);

  // Once the tick threads have ended. Closing any socket sooner would renumber the others, while their threads are
  // still saying goodbye.
  void close_ports_and_pool();

  ServerRun run;
  std::string address = run.handshake_socket().address();
  Monitor monitor{run};
  SlowWork slow_work{run};
  std::optional<HttpListener> admin;
};

}  // namespace tactus
