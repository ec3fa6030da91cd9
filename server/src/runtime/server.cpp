#include <mutex>
#include <stdexcept>

#include <tactus/server.hpp>

#include "net/address.hpp"
#include "runtime/server_threads.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

TimePoint after(Duration span) { return Clock::now() + std::clamp<Duration>(span, 0s, 24h); }

}  // namespace

struct Server::State {
  [[nodiscard]] std::shared_ptr<ServerRun> latest() const {
    const std::scoped_lock lock{service_mutex};
    return service;
  }

  // Needs the lifecycle lock.
  StopResult end_run(Duration timeout) {
    StopResult result{crew ? crew->stop(after(timeout)) : std::nullopt};
    crew.reset();
    return result;
  }

  std::shared_ptr<const Settings> settings;
  std::shared_ptr<KeyRing> keys;
  // Held for the whole of a start or a stop, so the server's own threads never take it.
  std::mutex lifecycle_mutex;
  std::optional<ServerThreads> crew;
  // Held only to copy or replace the pointer.
  mutable std::mutex service_mutex;
  std::shared_ptr<ServerRun> service;
};

Server::Server(GameType game, ServerOptions options) : state_{std::make_unique<State>()} {
  if (options.threads == 0) {
    options.threads = options.pin_cpus.empty() ? default_tick_threads(usable_processors(), Cgroup{}.quota())
                                               : options.pin_cpus.size();
  }
  state_->settings = std::make_shared<const Settings>(std::move(game), std::move(options));
  const auto& settings = *state_->settings;
  const auto& listen = settings.options.listen;
  if (settings.is_open() && !settings.options.open && !resolve_bind_host(parse_address(listen)->host).loopback) {
    throw std::invalid_argument{"anyone could join on " + listen + ": give keys, or set open to allow that"};
  }
  state_->keys = std::make_shared<KeyRing>(settings.options.keys);
}

Server::~Server() { stop(); }

void Server::start() {
  auto& state = *state_;
  if (ServerThreads::own_service(*state.settings) != nullptr) return;
  const std::scoped_lock lock{state.lifecycle_mutex};
  if (running()) return;
  state.end_run(5s);

  auto service = std::make_shared<ServerRun>(state.settings, state.keys);
  {
    const std::scoped_lock pointer_lock{state.service_mutex};
    state.service = service;
  }
  state.crew.emplace(*state.settings, service);
}

void Server::drain(Duration limit) {
  if (auto* own = ServerThreads::own_service(*state_->settings)) return own->drain(after(limit));
  if (const auto service = state_->latest()) service->drain(after(limit));
}

StopResult Server::stop(Duration timeout) {
  auto& state = *state_;
  if (auto* own = ServerThreads::own_service(*state.settings)) {
    own->request_stop();
    return {};
  }
  const std::scoped_lock lock{state.lifecycle_mutex};
  return state.end_run(timeout);
}

void Server::set_keys(std::vector<std::string> keys) {
  if (state_->settings->is_open() || keys.empty()) {
    throw std::invalid_argument{"a server cannot change between having keys and being open"};
  }
  check_keys(keys);
  state_->keys->set(std::move(keys));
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
  return service ? service->metrics() : make_metrics(*state_->settings, {});
}

std::vector<RoomStatus> Server::rooms() const {
  const auto service = state_->latest();
  return service ? service->rooms() : std::vector<RoomStatus>{};
}

}  // namespace tactus
