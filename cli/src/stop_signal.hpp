#pragma once

#include <csignal>

#include <tactus/time.hpp>

namespace tactus {

// Takes SIGINT and SIGTERM by waiting for them, with no handler. Make it before any thread starts.
// It also holds SIGCONT back, which is how a tick thread learns that the process was stopped.
class StopSignal {
 public:
  StopSignal();

  // Whether a stop was asked for, now or earlier.
  [[nodiscard]] bool wait(Duration timeout);

 private:
  sigset_t stops_{};
  bool received_ = false;
};

}  // namespace tactus
