#pragma once

#include <csignal>
#include <optional>
#include <vector>

#include <tactus/time.hpp>

namespace tactus {

// Takes SIGINT, SIGTERM and any others by waiting for them, with no handler. Make it before any thread starts.
// It also holds SIGCONT back, which is how a tick thread learns that the process was stopped.
class Signals {
 public:
  explicit Signals(const std::vector<int>& others = {});

  [[nodiscard]] std::optional<int> next(Duration timeout);

 private:
  sigset_t taken_{};
};

}  // namespace tactus
