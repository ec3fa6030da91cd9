#include <mutex>
#include <stdexcept>

#include <tactus/prometheus.hpp>
#include <tactus/server.hpp>

#include "net/address.hpp"
#include "runtime/latest_run.hpp"
#include "runtime/open_addresses.hpp"
#include "runtime/server_threads.hpp"
#include "telemetry/metric_families.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

TimePoint after(Duration span) { return Clock::now() + std::clamp<Duration>(span, 0s, 24h); }

class MetricsCollectable final : public prometheus::Collectable {
 public:
  explicit MetricsCollectable(const std::shared_ptr<LatestRun>& latest) : latest_{latest} {}

  [[nodiscard]] std::vector<prometheus::MetricFamily> Collect() const override {
    const auto latest = latest_.lock();
    return latest ? MetricFamilies::of(latest->metrics()).list : std::vector<prometheus::MetricFamily>{};
  }

 private:
  std::weak_ptr<LatestRun> latest_;
};

void warn_of_comments(const std::vector<std::string>& keys, ServerRun& run) {
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (!seems_to_end_in_a_comment(keys[index])) continue;
    run.write_log({LogLevel::warning, std::string{key_comment_warning}, {{"key", static_cast<double>(index + 1)}}});
  }
}

}  // namespace

struct Server::State {
  // Needs the lifecycle lock.
  StopResult end_run(Duration timeout) {
    StopResult result{threads ? threads->stop(after(timeout)) : std::nullopt};
    threads.reset();
    return result;
  }

  std::shared_ptr<const Settings> settings;
  std::shared_ptr<KeyRing> keys;
  std::shared_ptr<KeyRing> backend_keys;  // the same, unless the backend API has its own
  std::shared_ptr<LatestRun> latest;
  // Held for the whole of a start or a stop, so the server's own threads never take it.
  std::mutex lifecycle_mutex;
  std::optional<ServerThreads> threads;
};

Server::Server(GameType game, ServerOptions options) : state_{std::make_unique<State>()} {
  if (options.threads == 0) {
    options.threads = options.pin_cpus.empty() ? default_tick_threads(usable_processors(), Cgroup{}.quota())
                                               : options.pin_cpus.size();
  }
  // A client must not wait for a name to be resolved.
  if (const auto address = parse_address(options.public_address))
    options.public_address = address_text({resolve_bind_host(address->host).address, address->port});
  state_->settings = std::make_shared<const Settings>(std::move(game), std::move(options));
  const auto& settings = *state_->settings;
  if (const auto address = address_open_by_mistake(settings.options))
    throw std::invalid_argument{"anyone could join on " + *address + ": give keys, or set open to allow that"};
  if (settings.options.empty_rooms == EmptyRooms::sleep && settings.options.data_dir.empty())
    throw std::invalid_argument{"sleeping rooms need a data_dir"};
  if (settings.options.recover && settings.options.data_dir.empty())
    throw std::invalid_argument{"recover needs a data_dir"};
  if (settings.options.accept_rooms && settings.is_open()) throw std::invalid_argument{"accept_rooms needs keys"};
  state_->keys = std::make_shared<KeyRing>(settings.options.keys);
  const auto& own_keys = settings.options.backend_keys;
  state_->backend_keys = own_keys.empty() ? state_->keys : std::make_shared<KeyRing>(own_keys);
  state_->latest = std::make_shared<LatestRun>(state_->settings);
}

Server::~Server() { stop(); }

void Server::start() {
  auto& state = *state_;
  if (ServerThreads::own_run(*state.settings) != nullptr) return;
  const std::scoped_lock lock{state.lifecycle_mutex};
  if (running()) return;
  state.end_run(5s);

  const auto parts = std::make_shared<ServerParts>(state.settings, state.keys, state.backend_keys);
  warn_of_comments(state.keys->get(), parts->run);
  if (state.settings->options.recover && !state.settings->recovers())
    parts->run.write_log({LogLevel::warning, "no room will be recovered, as the game does not have save and load"});
  if (state.settings->is_lockstep() && state.settings->owner_format)
    parts->run.write_log(
        {LogLevel::warning, "lockstep cannot hide owner-only fields, as every client runs the whole game"});
  // Before the threads, whose hooks may ask the server something at once.
  auto previous = state.latest->exchange(parts);
  try {
    state.threads.emplace(parts);
  } catch (...) {
    state.latest->exchange(std::move(previous));
    throw;
  }
}

void Server::drain(Duration limit) {
  if (auto* own = ServerThreads::own_run(*state_->settings)) return own->orders.drain(after(limit));
  if (const auto parts = state_->latest->get()) parts->run.orders.drain(after(limit));
}

void Server::hand_over(std::string heir, Duration limit) {
  if (state_->settings->is_open()) throw std::invalid_argument{"a hand-over needs keys"};
  auto request = request_to_hand_over_all(std::move(heir), limit);
  // If it cannot be taken, the rooms still drain.
  request.reply = [latest = std::weak_ptr{state_->latest->get()}, limit](const BackendReply& reply) {
    if (const auto parts = latest.lock(); parts && !reply.ok()) parts->run.orders.drain(after(limit));
  };
  if (const auto parts = state_->latest->get()) parts->run.submit(std::move(request));
}

StopResult Server::stop(Duration timeout) {
  auto& state = *state_;
  if (auto* own = ServerThreads::own_run(*state.settings)) {
    own->orders.stopping = true;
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
  if (const auto parts = state_->latest->get()) warn_of_comments(keys, parts->run);
  state_->keys->set(std::move(keys));
}

void Server::set_backend_keys(std::vector<std::string> keys) {
  if (state_->settings->options.backend_keys.empty() || keys.empty())
    throw std::invalid_argument{"the backend API cannot change between having keys of its own and not"};
  check_keys(keys);
  state_->backend_keys->set(std::move(keys));
}

std::future<BackendReply> Server::ask(BackendRequest request) {
  auto reply = promise_reply(request);
  if (const auto parts = state_->latest->get()) {
    parts->run.submit(std::move(request));
  } else {
    request.reply({BackendStatus::draining, "the server is not running"});
  }
  return reply;
}

bool Server::running() const {
  const auto parts = state_->latest->get();
  return parts && !parts->run.orders.stopping;
}

std::string Server::address() const {
  const auto parts = state_->latest->get();
  return parts ? parts->address : std::string{};
}

std::string Server::admin_address() const {
  const auto parts = state_->latest->get();
  return parts && parts->admin ? parts->admin->address() : std::string{};
}

std::string Server::backend_address() const {
  const auto parts = state_->latest->get();
  return parts && parts->backend ? parts->backend->address() : std::string{};
}

std::string Server::web_address() const {
  const auto parts = state_->latest->get();
  return parts ? parts->run.web_address() : std::string{};
}

Metrics Server::metrics() const { return state_->latest->metrics(); }

std::vector<RoomStatus> Server::rooms() const {
  const auto parts = state_->latest->get();
  return parts ? parts->monitor.status().list_rooms() : std::vector<RoomStatus>{};
}

struct ServerAccess {
  static const std::shared_ptr<LatestRun>& latest_run(const Server& server) noexcept { return server.state_->latest; }
};

std::shared_ptr<prometheus::Collectable> prometheus_collectable(const Server& server) {
  return std::make_shared<MetricsCollectable>(ServerAccess::latest_run(server));
}

}  // namespace tactus
