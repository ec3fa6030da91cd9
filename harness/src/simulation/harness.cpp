#include <stdexcept>

#include <tactus/harness.hpp>

#include "bots/bot.hpp"
#include "bots/display_clock.hpp"
#include "session/client_internals.hpp"
#include "simulation/one_way_link.hpp"
#include "simulation/seeded_entropy.hpp"
#include "simulation/simulated_socket.hpp"
#include "simulation/world.hpp"

namespace tactus {
namespace {

class SimulatedPlayer final : public HarnessPlayer {
 public:
  SimulatedPlayer(World& world, PlayerOptions options)
      : world_{&world},
        options_{std::move(options)},
        joined_{world.now},
        up_{options_.link, world.seeds.next(), Direction::to_server, joined_},
        down_{options_.link, world.seeds.next(), Direction::to_client, joined_},
        bot_{world.games, world.seeds.next()},
        display_{options_.display_hz, options_.display, world.seeds.next(), joined_},
        socket_{open_socket(*world.current)},
        client_{make_client(options_.client, std::make_unique<Line>(*this))} {}

  Client& client() noexcept override { return client_; }
  void set_link(const Link& link) noexcept override {
    up_.set(link, world_->now);
    down_.set(link, world_->now);
  }
  void set_link_one_way(Direction direction, const Link& link) noexcept {
    (direction == Direction::to_server ? up_ : down_).set(link, world_->now);
  }

  void pause(Duration span) noexcept override { paused_until_ = world_->now + span; }
  void change_address() override {
    socket_->change_address();
    if (heir_socket_) heir_socket_->change_address();
  }

  std::optional<std::int64_t> corrupt_state() override { return corrupt_simulation(client_); }

  void set_step_cost(Duration cost) noexcept override { step_cost_ = cost; }

  // A closed client has one more frame, which holds its last events.
  [[nodiscard]] TimePoint wake_time() const noexcept {
    if (finished_) return TimePoint::max();
    return options_.client.network_thread ? std::min(call_time(), exchange_time_) : call_time();
  }

  void wake() {
    if (world_->now < call_time()) {
      exchange_time_ = world_->now + network_thread_interval;
      return exchange_as_network_thread(client_);
    }
    const auto now = local_time(world_->now);
    const auto shown = display_.drive(client_, now, options_.bot && bot_.is_due(now));
    finished_ = client_.state() == ClientState::closed;
    if (options_.bot && shown.frame != nullptr) bot_.act(client_, *shown.frame, now);
    if (shown.drawn && options_.on_frame) options_.on_frame(client_, *shown.frame, shown.present);
  }

 private:
  class Line final : public Transport {
   public:
    explicit Line(SimulatedPlayer& player) : player_{&player} {}

    TimePoint now() override { return player_->local_time(player_->world_->now); }
    TimePoint work_time(std::uint64_t steps) override {
      const auto work = player_->step_cost_ * static_cast<std::int64_t>(steps - std::exchange(steps_, steps));
      if (work > Duration{}) player_->paused_until_ = std::max(player_->paused_until_, player_->world_->now) + work;
      return worked_ += work;
    }
    Entropy entropy() override { return seeded_entropy(player_->world_->seeds.next()); }

    void send(Bytes datagram) override { player_->socket_->send(datagram); }

    std::optional<Received> receive() override {
      if (const auto datagram = player_->socket_->receive())
        return Received{datagram->bytes, player_->local_time(datagram->arrival)};
      if (const auto datagram = player_->heir_socket_ ? player_->heir_socket_->receive() : std::nullopt)
        return Received{datagram->bytes, player_->local_time(datagram->arrival), from_heir};
      return std::nullopt;
    }

    bool open_heir(const std::string& address) override {
      const auto* heir = player_->world_->find_host(game_address_in(address));
      if (player_->options_.in_browser && web_address_in(address).empty()) return false;
      if (heir != nullptr) player_->heir_socket_ = player_->open_socket(*heir);
      return heir != nullptr;
    }
    void send_to_heir(Bytes datagram) override { player_->heir_socket_->send(datagram); }
    void change_to_heir() override { player_->socket_ = std::move(player_->heir_socket_); }

   private:
    SimulatedPlayer* player_;
    std::uint64_t steps_ = 0;
    TimePoint worked_;
  };

  [[nodiscard]] std::unique_ptr<SimulatedSocket> open_socket(const World::Host& server) {
    return std::make_unique<SimulatedSocket>(*world_, server, up_, down_,
                                             options_.in_browser ? Carrier::webtransport : Carrier::udp);
  }

  [[nodiscard]] TimePoint call_time() const noexcept {
    return std::max(joined_ + scale(display_.next_call() - joined_, 1 / options_.clock_speed), paused_until_);
  }
  static Duration scale(Duration span, double factor) noexcept {
    return span + from_seconds(to_seconds(span) * (factor - 1));
  }
  [[nodiscard]] TimePoint local_time(TimePoint time) const noexcept {
    return joined_ + scale(time - joined_, options_.clock_speed);
  }

  World* world_;
  PlayerOptions options_;
  TimePoint joined_;
  TimePoint paused_until_ = joined_;
  TimePoint exchange_time_ = joined_;
  Duration step_cost_{};
  bool finished_ = false;
  LinkModel up_;
  LinkModel down_;
  Bot bot_;
  DisplayClock display_;
  std::unique_ptr<SimulatedSocket> socket_;
  std::unique_ptr<SimulatedSocket> heir_socket_;
  Client client_;  // last, as it sends when it is destroyed
};

}  // namespace

void set_link_one_way(HarnessPlayer& player, Direction direction, const Link& link) noexcept {
  static_cast<SimulatedPlayer&>(player).set_link_one_way(direction, link);
}

struct Harness::State {
  State(GameType game, HarnessOptions options) : world{std::move(game), std::move(options)} {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  // The players' last datagrams are no part of the run.
  ~State() { world.options.on_datagram = nullptr; }

  [[nodiscard]] SimulatedServer& server() const noexcept { return *world.current->server; }

  World world;
  Route stranger = world.new_address(nullptr);

  std::vector<std::unique_ptr<SimulatedPlayer>> players;
};

Harness::Harness(GameType game, HarnessOptions options)
    : state_{std::make_unique<State>(std::move(game), std::move(options))} {}
Harness::~Harness() = default;

HarnessPlayer& Harness::join(PlayerOptions options) {
  if (!(options.clock_speed > 0 && options.display_hz >= 0)) {
    throw std::invalid_argument{"clock_speed must be above 0, and display_hz not below it"};
  }
  const auto& [wander, slowest, noise] = options.display;
  if (!(wander >= 0 && slowest >= 0 && (wander + slowest == 0 || wander + slowest < options.display_hz))) {
    throw std::invalid_argument{"wander_hz and slowest_hz must be from 0 to below display_hz"};
  }
  if (auto& client = options.client; client.games.empty()) {
    client.games = state_->world.games;
    // A game's own would come before the one that was asked for.
    if (client.predict) {
      for (auto& game : client.games) game.predict = nullptr;
    }
  }
  return *state_->players.emplace_back(std::make_unique<SimulatedPlayer>(state_->world, std::move(options)));
}

void Harness::run_for(Duration span) {
  static_cast<void>(run_until([] { return false; }, span));
}

bool Harness::run_until(const std::function<bool()>& condition, Duration limit) {
  auto& world = state_->world;
  for (const auto end = world.now + limit; !condition();) {
    auto& host = *std::ranges::min_element(world.hosts, {}, [](const auto& one) { return one.server->wake_time(); });
    auto next = host.server->wake_time();
    SimulatedPlayer* earliest = nullptr;
    for (const auto& player : state_->players) {
      if (const auto wake = player->wake_time(); wake < next) std::tie(next, earliest) = std::pair{wake, player.get()};
    }
    world.now = std::clamp(next, world.now, std::max(end, world.now));
    if (next > end) return condition();

    if (earliest != nullptr) {
      earliest->wake();
    } else {
      host.server->wake();
    }
  }
  return true;
}

void Harness::set_step_cost(Duration cost) noexcept { state_->server().set_step_cost(cost); }
void Harness::set_room_step_cost(std::string room, Duration cost) {
  state_->server().set_step_cost(std::move(room), cost);
}
void Harness::stall_server(Duration span) noexcept { state_->server().stall_until(now() + span); }
void Harness::drain_server(Duration limit) { state_->server().drain(now() + limit); }
void Harness::stop_server() { state_->server().stop(now()); }
void Harness::restart_server() { state_->world.start_server(*state_->world.current); }

void Harness::crash_server(std::string_view room) {
  state_->world.current->disk.crashes.emplace(room, now());
  restart_server();
}

std::string Harness::add_server(std::optional<ServerOptions> options, std::optional<GameType> game) {
  auto& world = state_->world;
  return world
      .add_host(std::move(game).value_or(world.games.front()), std::move(options).value_or(world.options.server))
      .address;
}

void Harness::use_server(std::string_view address) {
  auto* host = state_->world.find_host(address);
  if (host == nullptr) throw std::invalid_argument{"the harness has no server at " + quote(address)};
  state_->world.current = host;
}

std::string Harness::server_address() const { return state_->world.current->address; }

void Harness::hand_over_server(std::string heir, Duration limit) {
  state_->server().submit(request_to_hand_over_all(std::move(heir), limit));
}

void Harness::set_server_link(const Link& link) { state_->world.set_server_link(link); }

void Harness::shift_wall_clock(Duration shift) noexcept { state_->world.wall_offset += shift; }

void Harness::inject(std::string_view datagram) {
  state_->server().deliver({state_->stranger, now(), as_bytes(datagram)});
}

TimePoint Harness::now() const noexcept { return state_->world.now; }

std::chrono::system_clock::time_point Harness::wall_time() const noexcept { return state_->world.moment().wall; }

Metrics Harness::metrics() const { return state_->server().metrics(); }
std::vector<RoomStatus> Harness::rooms() const { return state_->server().status().list_rooms(); }
std::string Harness::trace() const { return admin_page("/trace"); }

std::string Harness::admin_page(std::string target) const {
  auto reply = answer_admin(state_->server(), {"GET", std::move(target)});
  if (reply.status == 400 || reply.status == 404) throw std::invalid_argument{reply.body};
  return std::move(reply.body);
}

std::future<BackendReply> Harness::ask(BackendRequest request) {
  auto reply = promise_reply(request);
  state_->server().submit(std::move(request));
  return std::async(std::launch::deferred, [this, pending = std::move(reply)]() mutable {
    // A harness that is gone has replied to all.
    const auto has_come = [&] { return pending.wait_until(TimePoint{}) == std::future_status::ready; };
    return has_come() || run_until(has_come) ? pending.get()
                                             : BackendReply{BackendStatus::timed_out, "the server is stalled"};
  });
}

std::map<std::string, std::string>& Harness::saves() noexcept {
  return state_->world.current->disk.shelf.files(ImageKind::save);
}

std::map<std::string, std::string>& Harness::sleeping_rooms() noexcept {
  return state_->world.current->disk.shelf.files(ImageKind::sleeping);
}

Game* Harness::find_game(std::string_view room) const noexcept { return state_->server().find_game(room); }

}  // namespace tactus
