#pragma once

#include <mutex>
#include <string>
#include <vector>

namespace tactus {

// The secrets that the handshake server accepts now. Safe from any thread but a tick thread.
class KeyRing {
 public:
  explicit KeyRing(std::vector<std::string> keys) : keys_{std::move(keys)} {}

  void set(std::vector<std::string> keys) {
    const std::scoped_lock lock{mutex_};
    keys_ = std::move(keys);
  }

  [[nodiscard]] std::vector<std::string> get() const {
    const std::scoped_lock lock{mutex_};
    return keys_;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<std::string> keys_;
};

}  // namespace tactus
