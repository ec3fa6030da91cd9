#pragma once

#include "admin/admin_routes.hpp"
#include "backend/backend_api.hpp"
#include "runtime/slow_work.hpp"

namespace tactus {

// Watches the tick threads from outside, and answers for them. Safe from any thread but theirs.
class Monitor final : public ServerReadings {
 public:
  // All must outlive it.
  Monitor(ServerRun& run, const SlowWork& slow_work, const BackendApi& backend)
      : run_{&run}, slow_work_{&slow_work}, backend_{&backend}, board_{*run.settings, Moment::now()} {}

  // A thread's whole life: takes the scheduler's readings, keeps the status board, and ends a drain.
  void watch();

  [[nodiscard]] const Settings& settings() const noexcept override { return *run_->settings; }
  [[nodiscard]] Moment now() const noexcept override { return Moment::now(); }
  [[nodiscard]] ServerStatus status() const override;
  [[nodiscard]] std::vector<PlayerStatus> players() const override;
  [[nodiscard]] const StatusBoard& board() const noexcept override { return board_; }
  [[nodiscard]] std::optional<std::string> liveness_fault() const override;
  [[nodiscard]] std::optional<std::string> readiness_fault() const override;

 private:
  ServerRun* run_;
  const SlowWork* slow_work_;
  const BackendApi* backend_;
  StatusBoard board_;
};

}  // namespace tactus
