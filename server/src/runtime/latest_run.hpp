#pragma once

#include <memory>
#include <mutex>

#include "runtime/server_parts.hpp"

namespace tactus {

// What a server's readings are of. Its lock is held only to copy or replace the pointer.
class LatestRun {
 public:
  explicit LatestRun(std::shared_ptr<const Settings> settings) : settings_{std::move(settings)} {}

  // Null before the first start.
  [[nodiscard]] std::shared_ptr<ServerParts> get() const {
    const std::scoped_lock lock{mutex_};
    return parts_;
  }

  std::shared_ptr<ServerParts> exchange(std::shared_ptr<ServerParts> parts) {
    const std::scoped_lock lock{mutex_};
    return std::exchange(parts_, std::move(parts));
  }

  [[nodiscard]] Metrics metrics() const {
    const auto parts = get();
    return parts ? parts->monitor.metrics() : make_metrics(*settings_, {});
  }

 private:
  std::shared_ptr<const Settings> settings_;
  mutable std::mutex mutex_;
  std::shared_ptr<ServerParts> parts_;
};

}  // namespace tactus
