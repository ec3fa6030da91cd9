#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include <tactus/time.hpp>

namespace tactus {

// Sleeps. False, and at once, if the thread is asked to stop.
inline bool pause_for(Duration span, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any{}.wait_for(lock, stop, span, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace tactus
