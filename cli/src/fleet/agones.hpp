#pragma once

#include <atomic>
#include <thread>

#include <tactus/server.hpp>

#include "util/log.hpp"

namespace tactus {

struct AgonesOptions {
  std::string address;  // of the sidecar's REST port; empty for none
  bool exit_when_empty = false;
  Duration wait{};  // for an allocation's players
};

// Keeps the Agones sidecar informed, on threads of its own. Whatever fails is tried again.
class Agones {
 public:
  // The server must outlive it. Without an address, it does nothing.
  Agones(AgonesOptions options, const Server& server, Duration stuck_after, const Log& log);

  [[nodiscard]] bool wants_exit() const noexcept { return wants_exit_; }
  // Ahead of the drain: it shows no room free, so that it is not allocated as its own heir.
  void retire() noexcept { retired_ = true; }
  // Once the server has stopped. It gives up after a few seconds.
  void shut_down();

 private:
  void ping(const std::stop_token& stop) const;
  void report(const std::stop_token& stop);

  AgonesOptions options_;
  const Server* server_;
  Duration stuck_after_;
  Log log_;
  std::atomic<bool> wants_exit_ = false;
  std::atomic<bool> retired_ = false;
  // Two, so that no slow report costs a ping.
  std::jthread pinger_;
  std::jthread reporter_;
};

}  // namespace tactus
