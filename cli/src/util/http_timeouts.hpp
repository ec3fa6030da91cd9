#pragma once

#include <httplib.h>

#include <chrono>

namespace tactus {

// So that a peer which does not answer holds up no command for long.
inline void set_timeouts(httplib::Client& http) {
  constexpr std::chrono::seconds timeout{2};
  http.set_connection_timeout(timeout);
  http.set_read_timeout(timeout);
  http.set_write_timeout(timeout);
}

}  // namespace tactus
