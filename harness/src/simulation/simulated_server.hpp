#pragma once

#include <deque>
#include <map>

#include <tactus/harness.hpp>

#include "admin/admin_routes.hpp"
#include "coordinator/coordinator.hpp"
#include "outbox/match_tracker.hpp"
#include "recording/recording_writer.hpp"
#include "saves/image_keeper.hpp"
#include "simulation/simulated_disk.hpp"
#include "simulation/simulated_thread.hpp"

namespace tactus {

// A whole server in virtual time: its coordinator and its tick threads, joined by their real queues. The
// slow work that those hold is done after each turn.
class SimulatedServer final : public ServerReadings {
 public:
  struct Surroundings {
    std::function<Moment()> clock;
    Wire wire;
    // Nothing if no server has that address.
    std::function<std::optional<Route>(const std::string&)> find_server;
  };

  SimulatedServer(GameType game, const HarnessOptions& options, Surroundings around, Random& seeds,
                  SimulatedDisk& disk);

  SimulatedServer(const SimulatedServer&) = delete;
  SimulatedServer& operator=(const SimulatedServer&) = delete;
  ~SimulatedServer() override {
    for (auto& request : requests_) request.reply({BackendStatus::draining, "the server stopped"});
  }

  void deliver(const Datagram& datagram);
  [[nodiscard]] TimePoint wake_time() const noexcept;
  void wake();
  void submit(BackendRequest request) { requests_.push_back(std::move(request)); }

  void set_step_cost(Duration cost) noexcept { step_cost_ = cost; }
  void set_step_cost(std::string room, Duration cost) { room_step_costs_[std::move(room)] = cost; }
  void stall_until(TimePoint end) noexcept { stalled_until_ = std::max(stalled_until_, end); }
  void drain(TimePoint deadline);
  void stop(TimePoint now);

  [[nodiscard]] const Settings& settings() const noexcept override { return settings_; }
  [[nodiscard]] Moment now() const noexcept override { return clock_(); }
  [[nodiscard]] ServerStatus status() const override;
  [[nodiscard]] std::vector<PlayerStatus> players() const override;
  [[nodiscard]] const StatusBoard& board() const noexcept override { return board_; }
  [[nodiscard]] std::optional<std::string> liveness_fault() const override { return std::nullopt; }
  [[nodiscard]] std::optional<std::string> readiness_fault() const override {
    return status().drain_deadline ? std::optional<std::string>{"draining"} : std::nullopt;
  }

  [[nodiscard]] Game* find_game(std::string_view room) const noexcept;

 private:
  class TimedGame;

  [[nodiscard]] Settings make_settings(GameType game, const HarnessOptions& options);
  [[nodiscard]] Coordinator::Links coordinator_links();
  [[nodiscard]] MatchTracker::Listeners match_listeners();
  [[nodiscard]] std::vector<ThreadStatus> read_threads() const;
  void run_jobs(TimePoint until);
  void start();
  void run_image_tasks(TimePoint now);
  void follow_events(std::size_t thread, TimePoint now);
  void take_turn(std::size_t thread, TimePoint now);
  void do_slow_work(std::size_t thread);

  std::function<Moment()> clock_;
  Wire wire_;
  std::function<std::optional<Route>(const std::string&)> find_server_;
  SimulatedDisk* disk_;
  bool has_started_ = false;
  Random random_;
  Duration wake_jitter_;
  Duration job_time_;
  Duration step_cost_{};
  std::map<std::string, Duration> room_step_costs_;
  TimePoint stalled_until_;
  std::optional<TimePoint> drain_deadline_;
  TimePoint woke_at_;
  std::vector<const TimedGame*> games_;

  Settings settings_;
  KeyRing keys_{settings_.options.keys};
  RateLimitedLog log_{settings_.options.log};
  std::optional<RecordingWriter> recording_writer_;
  ImageKeeper image_keeper_;
  std::vector<ImageTask> image_tasks_;
  std::vector<std::uint64_t> stored_serials_;
  SharedWork work_{settings_.threads};
  MatchTracker matches_{work_.jobs, match_listeners()};
  std::multimap<TimePoint, std::shared_ptr<Job>> jobs_;  // by when each is done
  StatusBoard board_{settings_, clock_()};
  std::vector<std::vector<PlayerStatus>> players_{settings_.threads};
  std::vector<TimePoint> players_due_{settings_.threads};

  LaneTable lanes_{settings_.threads, settings_.options.max_rooms};
  DelayLine handshakes_;
  std::vector<BackendRequest> requests_;
  std::vector<std::optional<PlacementEvent>> early_departures_{settings_.threads};
  Coordinator coordinator_;
  std::deque<SimulatedThread> threads_;
};

}  // namespace tactus
