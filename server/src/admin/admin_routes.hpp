#pragma once

#include "http/http_message.hpp"
#include "status/status_board.hpp"
#include "telemetry/player_status.hpp"

namespace tactus {

// All that the admin port shows.
class ServerReadings {
 public:
  virtual ~ServerReadings() = default;

  [[nodiscard]] virtual const Settings& settings() const noexcept = 0;
  [[nodiscard]] virtual Moment now() const noexcept = 0;
  [[nodiscard]] virtual ServerStatus status() const = 0;
  [[nodiscard]] virtual std::vector<PlayerStatus> players() const = 0;
  [[nodiscard]] virtual const StatusBoard& board() const noexcept = 0;
  // Each says what is wrong, if anything is.
  [[nodiscard]] virtual std::optional<std::string> liveness_fault() const = 0;
  [[nodiscard]] virtual std::optional<std::string> readiness_fault() const = 0;

  [[nodiscard]] Metrics metrics() const { return make_metrics(settings(), status()); }
};

// The routes of the admin port, which only read.
[[nodiscard]] HttpReply answer_admin(const ServerReadings& server, const HttpRequest& request);

}  // namespace tactus
