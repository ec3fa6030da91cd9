#include "runtime/monitor.hpp"

namespace tactus {
namespace {

constexpr Duration watch_interval = std::chrono::milliseconds{100};
// After a drain's deadline, how long the rooms get for their last step, and their players to hear of it.
constexpr Duration last_step_time = std::chrono::seconds{5};

}  // namespace

void Monitor::watch() {
  run_->repeat(watch_interval, [this] {
    const auto moment = now();
    for (std::size_t thread = 0; thread < run_->ticks.size(); ++thread) {
      auto& ticks = run_->ticks[thread];
      ticks.probe().read_scheduling();
      while (const auto record = ticks.queues().next_trace_record()) board_.add(thread, *record, moment);
    }
    board_.sample([this] { return status(); }, moment);

    const bool overdue = Clock::now() - last_step_time > run_->orders.drain_deadline.load();
    const bool drained = std::ranges::all_of(run_->ticks, &TickThread::is_drained) && !slow_work_->has_matches() &&
                         !run_->is_handing_over;
    if (overdue || drained) run_->orders.stopping = true;
  });
}

ServerStatus Monitor::status() const {
  ServerStatus status{.suppressed_log_entries = run_->log.suppressed(), .backend_requests = backend_->counts()};
  status.drain_deadline = run_->drain_deadline();
  status.counters.socket = run_->handshake_counters.read();
  status.hand_overs = run_->hand_over_counts.read();
  for (const auto& socket : run_->sockets)
    status.counters.socket.drops[Drop::receive_buffer_full] += socket.receive_drops();
  if (run_->gateway) {
    status.web = run_->gateway->counters();
    status.counters.socket.drops[Drop::rate_limited] += status.web.rate_limited;
    status.counters.socket.drops[Drop::receive_buffer_full] += status.web.queue_full;
  }
  for (const auto& ticks : run_->ticks) status.add(ticks.status());
  slow_work_->add_status(status);
  return status;
}

std::vector<PlayerStatus> Monitor::players() const {
  std::vector<PlayerStatus> all;
  for (const auto& ticks : run_->ticks) std::ranges::copy(ticks.players(), std::back_inserter(all));
  return all;
}

std::optional<std::string> Monitor::liveness_fault() const {
  const auto stuck = std::ranges::find_if(run_->ticks, &TickThread::is_stuck);
  return stuck == run_->ticks.end() ? std::nullopt : std::optional{stuck->describe()};
}

std::optional<std::string> Monitor::readiness_fault() const {
  return run_->orders.stopping ? "stopping" : run_->drain_deadline() ? "draining" : liveness_fault();
}

}  // namespace tactus
