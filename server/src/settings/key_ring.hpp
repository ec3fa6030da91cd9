#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "crypto/jwt.hpp"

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

  // Never empty: an open server has the key that everybody knows.
  [[nodiscard]] std::vector<std::string> get_or_open() const {
    auto keys = get();
    if (keys.empty()) keys.emplace_back(open_key);
    return keys;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<std::string> keys_;
};

}  // namespace tactus
