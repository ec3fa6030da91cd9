#include "runtime/server_threads.hpp"

#include "runtime/handshake_thread.hpp"

namespace tactus {
namespace {

// What the other threads get beyond the deadline, once they no longer wait for a stuck tick thread.
constexpr Duration wind_down = std::chrono::seconds{2};
// And what the last hooks get after that.
constexpr Duration last_calls = std::chrono::milliseconds{500};

thread_local ServerRun* own_thread_run = nullptr;  // NOLINT(*-avoid-non-const-global-variables)

}  // namespace

ServerThreads::ServerThreads(std::shared_ptr<ServerParts> parts) : parts_{std::move(parts)} {
  try {
    start();
  } catch (...) {
    for (auto thread = ticks_.size(); thread < parts_->run.ticks.size(); ++thread) parts_->run.ticks[thread].abandon();
    parts_->close_ports();
    parts_->run.dismiss_keeper();
    static_cast<void>(stop(Clock::now() + wind_down));
    throw;
  }
}

template <class Work>
std::function<void()> ServerThreads::owning(Work work) const {
  return [parts = parts_, work] {
    own_thread_run = &parts->run;
    parts->slow_work.watch_for_crash();
    work(*parts);
    own_thread_run = nullptr;
  };
}

void ServerThreads::start() {
  const auto& settings = *parts_->run.settings;
  const auto& options = settings.options;
  for (std::size_t thread = 0; thread < settings.threads; ++thread) {
    ticks_.emplace_back("tactus-tick", owning([thread](ServerParts& parts) {
                          parts.run.ticks[thread].run(parts.run.orders);
                          parts.run.ticks[thread].abandon();
                        }));
    tune(thread);
  }

  const auto add = [this](const char* name, const char* fault, auto work) {
    helpers_.emplace_back(name, fault, owning(work));
  };
  add("tactus-watch", "a file of the kernel's is still being read", [](ServerParts& parts) { parts.monitor.watch(); });
  if (parts_->admin) {
    add("tactus-admin", "an admin request has not ended", [](ServerParts& parts) {
      lower_thread_priority();
      parts.admin->run();
    });
  }
  if (parts_->backend)
    add("tactus-backend", "a backend's request has not ended", [](ServerParts& parts) { parts.backend->run(); });
  if (parts_->run.gateway) {
    add("tactus-web", "the gateway has not ended", [](ServerParts& parts) { parts.run.gateway->run(); });
    add("tactus-files", "a file of the web root is still being read",
        [](ServerParts& parts) { parts.run.gateway->read_files(); });
  }
  if (settings.is_lockstep())
    add("tactus-packer", "a state is still being compressed",
        [](ServerParts& parts) { parts.slow_work.pack_states(); });
  if (!options.record.empty())
    add("tactus-archive", "a recording is still being written",
        [](ServerParts& parts) { parts.slow_work.write_recordings(); });
  add("tactus-log", "a log entry is still being written", [](ServerParts& parts) { parts.slow_work.write_log(); });
  // Before those that it ends.
  add("tactus-matches", "the last matches are still being followed",
      [](ServerParts& parts) { parts.slow_work.track_matches(); });
  if (parts_->slow_work.post_office() != nullptr) {
    add("tactus-outbox", "the data folder is still being written",
        [](ServerParts& parts) { parts.slow_work.deliver_post(); });
    helpers_.back().extra_time = PostOffice::longest_closing;
  }
  if (settings.game.saves) {
    add("tactus-saves", "a room's image is still being written",
        [](ServerParts& parts) { parts.slow_work.keep_images(); });
    helpers_.back().extra_time = PostOffice::longest_closing;
  }
  add("tactus-hook", "a hook has not returned", [](ServerParts& parts) { parts.slow_work.call_hooks(); });
  for (std::size_t count = 0; settings.game.work && count < options.workers; ++count) {
    add("tactus-worker", "a job has not returned",
        [](ServerParts& parts) { parts.run.work.jobs.serve(parts.run.settings->game); });
  }
  // Last, so that a start which fails has let nobody in.
  add("tactus-gate", "the handshake thread has not ended", [](ServerParts& parts) {
    run_handshakes(parts.run, std::exchange(parts.inheritance, {}));
    parts.close_ports();
  });
}

void ServerThreads::tune(std::size_t thread) {
  const auto& options = parts_->run.settings->options;
  const auto warn_on = [&](std::error_code error, const char* message, const char* what, double value) {
    if (!error) return;
    parts_->run.write_log({LogLevel::warning,
                           message,
                           {{"thread", static_cast<double>(thread + 1)}, {what, value}, {"error", error.message()}}});
  };
  if (!options.pin_cpus.empty()) {
    const auto cpu = options.pin_cpus[thread % options.pin_cpus.size()];
    warn_on(ticks_[thread].pin_to(cpu), "a tick thread runs unpinned: the process may not use that CPU", "cpu",
            static_cast<double>(cpu));
  }
  if (options.realtime_priority > 0) {
    warn_on(ticks_[thread].set_realtime_priority(options.realtime_priority),
            "a tick thread runs at normal priority: real time needs CAP_SYS_NICE or an rtprio limit", "priority",
            options.realtime_priority);
  }
}

ServerRun* ServerThreads::own_run(const Settings& settings) noexcept {
  return own_thread_run != nullptr && own_thread_run->settings.get() == &settings ? own_thread_run : nullptr;
}

std::optional<std::string> ServerThreads::stop(TimePoint deadline) {
  auto& run = parts_->run;
  std::optional<std::string> stuck;
  run.orders.stopping = true;
  for (std::size_t thread = 0; thread < ticks_.size(); ++thread) {
    if (ticks_[thread].join(deadline)) continue;
    stuck = stuck.value_or(run.ticks[thread].describe());
    run.ticks[thread].abandon();
  }

  deadline = std::max(deadline, Clock::now() + wind_down);
  run.orders.wind_down_deadline = deadline;
  for (auto& [fault, extra_time, thread] : helpers_) {
    if (!thread.join(deadline + last_calls + extra_time)) stuck = stuck.value_or(fault);
  }
  if (auto* office = parts_->slow_work.post_office()) office->abandon();
  return stuck;
}

}  // namespace tactus
