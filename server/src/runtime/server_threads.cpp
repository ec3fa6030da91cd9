#include "runtime/server_threads.hpp"

#include <sched.h>

#include <system_error>

namespace tactus {
namespace {

// What the other threads get beyond the deadline, once they no longer wait for a stuck tick thread.
constexpr Duration wind_down = std::chrono::seconds{2};

struct OwnThread {
  const Settings* server = nullptr;
  ServerRun* service = nullptr;
};
thread_local OwnThread own_thread;  // NOLINT(*-avoid-non-const-global-variables)

}  // namespace

template <class... Arguments>
auto ServerThreads::work(void (ServerRun::*run)(Arguments...), Arguments... arguments) const {
  return [server = settings_, service = service_, run, arguments...] {
    own_thread = {server, service.get()};
    (*service.*run)(arguments...);
  };
}

ServerThreads::ServerThreads(const Settings& settings, std::shared_ptr<ServerRun> service)
    : settings_{&settings}, service_{std::move(service)} {
  const auto& options = settings.options;
  for (std::size_t thread = 0; thread < settings.threads; ++thread) {
    ticks_.emplace_back("tactus-tick", work(&ServerRun::run_ticks, thread));
    tune(thread);
  }
  const auto add = [this](const char* name, void (ServerRun::*run)(), const char* fault) {
    helpers_.emplace_back(name, fault, work(run));
  };
  add("tactus-gate", &ServerRun::run_gate, "the gate has not ended");
  add("tactus-watch", &ServerRun::run_watch, "a file of the kernel's is still being read");
  if (!options.admin.empty()) add("tactus-admin", &ServerRun::run_admin, "an admin request has not ended");
  if (settings.is_lockstep()) add("tactus-packer", &ServerRun::run_packer, "a state is still being compressed");
  if (!options.record.empty()) add("tactus-archive", &ServerRun::run_archive, "a recording is still being written");
  add("tactus-log", &ServerRun::run_log, "a log entry is still being written");
  add("tactus-hook", &ServerRun::run_hook, "a hook has not returned");
  for (std::size_t count = 0; settings.game.work && count < options.workers; ++count) {
    add("tactus-worker", &ServerRun::run_worker, "a job has not returned");
  }
}

void ServerThreads::tune(std::size_t thread) {
  const auto& options = settings_->options;
  const auto warn_on = [&](int error, const char* message, const char* what, double value) {
    if (error == 0) return;
    service_->log({LogLevel::warning,
                   message,
                   {{"thread", static_cast<double>(thread + 1)},
                    {what, value},
                    {"error", std::generic_category().message(error)}}});
  };
  if (!options.pin_cpus.empty()) {
    const auto cpu = options.pin_cpus[thread % options.pin_cpus.size()];
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    warn_on(pthread_setaffinity_np(ticks_[thread].handle(), sizeof only, &only),
            "a tick thread runs unpinned: the process may not use that CPU", "cpu", static_cast<double>(cpu));
  }
  if (options.realtime_priority > 0) {
    const sched_param parameters{options.realtime_priority};
    warn_on(pthread_setschedparam(ticks_[thread].handle(), SCHED_FIFO, &parameters),
            "a tick thread runs at normal priority: real time needs CAP_SYS_NICE or an rtprio limit", "priority",
            options.realtime_priority);
  }
}

ServerRun* ServerThreads::own_service(const Settings& settings) noexcept {
  return own_thread.server == &settings ? own_thread.service : nullptr;
}

std::optional<std::string> ServerThreads::stop(TimePoint deadline) {
  std::optional<std::string> stuck;
  service_->request_stop();
  for (std::size_t thread = 0; thread < ticks_.size(); ++thread) {
    if (ticks_[thread].join(deadline)) continue;
    stuck = stuck.value_or(service_->describe_ticks(thread));
    service_->abandon_ticks(thread);
  }
  deadline = std::max(deadline, Clock::now() + wind_down);
  for (auto& [fault, worker] : helpers_) {
    if (!worker.join(deadline)) stuck = stuck.value_or(fault);
  }
  return stuck;
}

}  // namespace tactus
