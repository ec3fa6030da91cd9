#include "runtime/monitor.hpp"

#include "telemetry/trace_json.hpp"

namespace tactus {
namespace {

constexpr Duration watch_interval = std::chrono::milliseconds{100};
// After a drain's deadline, how long the rooms get for their last step, and their players to hear of it.
constexpr Duration last_step_time = std::chrono::seconds{5};

}  // namespace

void Monitor::watch() {
  run_->repeat(watch_interval, [this] {
    for (std::size_t thread = 0; thread < recorders_.size(); ++thread) {
      auto& ticks = run_->ticks[thread];
      ticks.probe().read_scheduling();
      const std::scoped_lock lock{recorders_mutex_};
      while (const auto record = ticks.queues().next_trace_record()) recorders_[thread].add(*record);
    }
    const bool overdue = Clock::now() - last_step_time > run_->orders.drain_deadline.load();
    if (overdue || std::ranges::all_of(run_->ticks, &TickThread::is_drained)) run_->orders.stopping = true;
  });
}

Metrics Monitor::metrics() const {
  ServerStatus status{.draining = run_->orders.draining(), .suppressed_log_entries = run_->log.suppressed()};
  status.counters.socket = run_->handshake_counters.read();
  for (const auto& socket : run_->sockets)
    status.counters.socket.drops[Drop::receive_buffer_full] += socket.receive_drops();
  for (const auto& ticks : run_->ticks) {
    status.add(ticks.status());
    status.longest_silence = std::max(status.longest_silence, ticks.silence());
    status.highest_load = std::max(status.highest_load, ticks.load());
  }
  return make_metrics(*run_->settings, status);
}

std::vector<RoomStatus> Monitor::rooms() const {
  std::vector<RoomStatus> list;
  for (std::size_t thread = 0; thread < run_->ticks.size(); ++thread)
    run_->ticks[thread].status().list_rooms(thread, list);
  return list;
}

std::string Monitor::trace() const {
  std::vector<std::vector<TraceRecord>> records;
  records.reserve(recorders_.size());
  for (const auto& recorder : recorders_) {
    const std::scoped_lock lock{recorders_mutex_};
    records.push_back(recorder.records());
  }
  return trace_json(records, Clock::now(), std::chrono::system_clock::now());
}

std::optional<std::string> Monitor::liveness_fault() const {
  const auto stuck = std::ranges::find_if(run_->ticks, &TickThread::is_stuck);
  return stuck == run_->ticks.end() ? std::nullopt : std::optional{stuck->describe()};
}

std::optional<std::string> Monitor::readiness_fault() const {
  return run_->orders.stopping ? "stopping" : run_->orders.draining() ? "draining" : liveness_fault();
}

}  // namespace tactus
