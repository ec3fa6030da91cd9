#pragma once

#include <mutex>
#include <vector>

#include "admin/admin_routes.hpp"
#include "runtime/server_run.hpp"
#include "telemetry/flight_recorder.hpp"

namespace tactus {

// Watches the tick threads from outside, and answers for them. Safe from any thread but theirs.
class Monitor final : public ServerReadings {
 public:
  // The run must outlive it.
  explicit Monitor(ServerRun& run) : run_{&run}, recorders_(run.ticks.size(), FlightRecorder{run.ticks.size()}) {}

  // A thread's whole life: takes the scheduler's readings, keeps the flight recorders, and ends a drain.
  void watch();

  [[nodiscard]] Metrics metrics() const override;
  [[nodiscard]] std::vector<RoomStatus> rooms() const override;
  [[nodiscard]] std::string trace() const override;
  [[nodiscard]] std::optional<std::string> liveness_fault() const override;
  [[nodiscard]] std::optional<std::string> readiness_fault() const override;

 private:
  ServerRun* run_;
  mutable std::mutex recorders_mutex_;
  std::vector<FlightRecorder> recorders_;
};

}  // namespace tactus
