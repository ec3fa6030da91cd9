#include <mutex>
#include <stdexcept>

#include <tactus/server.hpp>

#include "address.hpp"
#include "service.hpp"
#include "worker.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// What the other threads get beyond the deadline, once they no longer wait for a stuck tick thread.
constexpr Duration wind_down = 2s;

// Set on a server's own threads, which must not wait for themselves.
struct OwnThread {
  const Settings* server = nullptr;
  Service* service = nullptr;
};
thread_local OwnThread own_thread;  // NOLINT(*-avoid-non-const-global-variables)

// The threads of one run.
struct Crew {
  Crew(const Settings& server, const std::shared_ptr<Service>& service)
      : ticks{"tactus-tick", work(server, service, &Service::run_ticks)},
        admin{"tactus-admin", work(server, service, &Service::run_admin)},
        gate{"tactus-gate", work(server, service, &Service::run_gate)},
        packer{"tactus-packer", work(server, service, &Service::run_packer)},
        archive{"tactus-archive", work(server, service, &Service::run_archive)},
        hook{"tactus-hook", work(server, service, &Service::run_hook)} {}

  static std::function<void()> work(const Settings& server, std::shared_ptr<Service> service, void (Service::*run)()) {
    return [&server, service = std::move(service), run] {
      own_thread = {&server, service.get()};
      (*service.*run)();
    };
  }

  Worker ticks;
  Worker admin;
  Worker gate;
  Worker packer;
  Worker archive;
  Worker hook;
};

}  // namespace

struct Server::State {
  [[nodiscard]] bool on_own_thread() const noexcept { return own_thread.server == settings.get(); }

  [[nodiscard]] std::shared_ptr<Service> latest() const {
    const std::scoped_lock lock{service_mutex};
    return service;
  }

  // Needs the lifecycle lock.
  StopResult end_run(Duration timeout) {
    StopResult result;
    if (!crew) return result;
    service->request_stop();
    auto deadline = Clock::now() + std::min<Duration>(timeout, 24h);
    if (!crew->ticks.join(deadline)) {
      result.stuck = service->describe_ticks();
      service->abandon_ticks();
    }
    deadline = std::max(deadline, Clock::now() + wind_down);
    for (auto [worker, fault] : {std::pair{&crew->gate, "the gate has not ended"},
                                 {&crew->admin, "an admin request has not ended"},
                                 {&crew->packer, "a state is still being compressed"},
                                 {&crew->archive, "a recording is still being written"},
                                 {&crew->hook, "a hook has not returned"}}) {
      if (!worker->join(deadline)) result.stuck = result.stuck.value_or(fault);
    }
    crew.reset();
    return result;
  }

  std::shared_ptr<const Settings> settings;
  // Held for the whole of a start or a stop, so the server's own threads never take it.
  std::mutex lifecycle_mutex;
  std::optional<Crew> crew;
  // Held only to copy or replace the pointer.
  mutable std::mutex service_mutex;
  std::shared_ptr<Service> service;
};

Server::Server(GameType game, ServerOptions options) : state_{std::make_unique<State>()} {
  state_->settings = std::make_shared<const Settings>(std::move(game), std::move(options));
  const auto& settings = *state_->settings;
  const auto& listen = settings.options.listen;
  if (settings.is_open() && !settings.options.open && !resolve_bind_host(parse_address(listen)->host).loopback) {
    throw std::invalid_argument{"anyone could join on " + listen + ": give keys, or set open to allow that"};
  }
}

Server::~Server() { stop(); }

void Server::start() {
  auto& state = *state_;
  if (state.on_own_thread()) return;
  const std::scoped_lock lock{state.lifecycle_mutex};
  if (running()) return;
  state.end_run(5s);

  auto service = std::make_shared<Service>(state.settings);
  {
    const std::scoped_lock pointer_lock{state.service_mutex};
    state.service = service;
  }
  state.crew.emplace(*state.settings, service);
}

StopResult Server::stop(Duration timeout) {
  auto& state = *state_;
  if (state.on_own_thread()) {
    own_thread.service->request_stop();
    return {};
  }
  const std::scoped_lock lock{state.lifecycle_mutex};
  return state.end_run(timeout);
}

bool Server::running() const {
  const auto service = state_->latest();
  return service && !service->stopping();
}

std::string Server::address() const {
  const auto service = state_->latest();
  return service ? service->address() : std::string{};
}

std::string Server::admin_address() const {
  const auto service = state_->latest();
  return service ? service->admin_address() : std::string{};
}

Metrics Server::metrics() const {
  const auto service = state_->latest();
  return service ? service->metrics() : make_metrics(*state_->settings, {}, {});
}

std::vector<RoomStatus> Server::rooms() const {
  const auto service = state_->latest();
  return service ? service->rooms() : std::vector<RoomStatus>{};
}

}  // namespace tactus
