#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tactus/metrics.hpp>

namespace httplib {
class Server;
}

namespace tactus {

// The read-only HTTP port.
class Admin {
 public:
  // Each is called on the port's own threads.
  struct Sources {
    std::function<Metrics()> metrics;
    std::function<std::vector<RoomStatus>()> rooms;
    // Each says what is wrong, if anything is.
    std::function<std::optional<std::string>()> liveness_fault;
    std::function<std::optional<std::string>()> readiness_fault;
  };

  // Binds the port. Throws std::runtime_error, naming it.
  Admin(const std::string& address, const Sources& sources);
  Admin(const Admin&) = delete;
  Admin& operator=(const Admin&) = delete;
  ~Admin();

  // Serves until `stop`, which any other thread may call once `run` has been or is sure to be called.
  void run();
  void stop();

  [[nodiscard]] const std::string& address() const noexcept { return address_; }

 private:
  std::unique_ptr<httplib::Server> http_;
  std::string address_;
  std::atomic<bool> ended_ = false;
};

}  // namespace tactus
