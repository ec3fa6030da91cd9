#pragma once

#include <memory>
#include <optional>

#include "runtime/monitor.hpp"

namespace tactus {

// The parts of one run. Its threads share their ownership, so one that is stuck can be left behind.
struct ServerParts {
  // Opens the ports and the folders. Throws std::runtime_error.
  ServerParts(std::shared_ptr<const Settings> settings, std::shared_ptr<const KeyRing> keys,
              std::shared_ptr<const KeyRing> backend_keys);

  // Once the tick threads have ended. Closing any socket sooner would renumber the others, while their threads are
  // still saying goodbye.
  void close_ports();

  ServerRun run;
  std::string address = run.handshake_socket().address();
  SlowWork slow_work{run};
  Inheritance inheritance = slow_work.read_inheritance();
  BackendApi backend_api;
  Monitor monitor{run, slow_work, backend_api};
  std::optional<HttpListener> admin;
  std::optional<HttpListener> backend;
};

}  // namespace tactus
