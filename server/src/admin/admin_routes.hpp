#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/metrics.hpp>

#include "admin/http_listener.hpp"

namespace tactus {

// All that the admin port shows.
class ServerReadings {
 public:
  virtual ~ServerReadings() = default;

  [[nodiscard]] virtual Metrics metrics() const = 0;
  [[nodiscard]] virtual std::vector<RoomStatus> rooms() const = 0;
  [[nodiscard]] virtual std::string trace() const = 0;
  // Each says what is wrong, if anything is.
  [[nodiscard]] virtual std::optional<std::string> liveness_fault() const = 0;
  [[nodiscard]] virtual std::optional<std::string> readiness_fault() const = 0;
};

// The routes of the admin port, which only read.
[[nodiscard]] HttpReply answer_admin(const ServerReadings& server, std::string_view path);

}  // namespace tactus
