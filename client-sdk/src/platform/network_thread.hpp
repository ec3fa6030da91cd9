#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <thread>

#include <tactus/time.hpp>

namespace tactus {

inline constexpr Duration network_thread_interval = std::chrono::milliseconds{2};

// Held in each of a client's calls, and in each turn of its network thread. Recursive, because a game's `predict` may
// ask its client something.
using ClientMutex = std::recursive_mutex;
using ClientLock = std::scoped_lock<ClientMutex>;

// Takes a turn at that interval, until one returns false or this object goes.
class NetworkThread {
 public:
  explicit NetworkThread(std::function<bool()> turn);
  NetworkThread(const NetworkThread&) = delete;
  NetworkThread& operator=(const NetworkThread&) = delete;
  ~NetworkThread() {
    is_stopping_ = true;
    thread_.join();
  }

 private:
  std::atomic<bool> is_stopping_ = false;
  std::thread thread_;  // libc++ has no jthread
};

}  // namespace tactus
