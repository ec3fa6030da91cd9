#include <stdexcept>

#include <tactus/harness.hpp>

#include "bot.hpp"
#include "display_clock.hpp"
#include "link_model.hpp"
#include "one_way_link.hpp"
#include "seeded_entropy.hpp"
#include "session/client_internals.hpp"
#include "simulated_server.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

class SimulatedPlayer;

// The clock and the network that the server and all players share. An address is a number, kept in a route's scope.
struct World {
  World(GameType game, HarnessOptions given)
      : options{std::move(given)}, seeds{options.seed}, start{options.uptime}, games{std::move(game)} {
    start_server();
  }

  void start_server() {
    server = std::make_unique<SimulatedServer>(
        games.front(), options, [this] { return moment(); }, seeds,
        [this](const Datagram& datagram) { to_client(datagram); }, disk);
  }

  [[nodiscard]] Moment moment() const noexcept {
    return {now, Moment::WallClock::time_point{
                     std::chrono::floor<Moment::WallClock::duration>(now.time_since_epoch() + wall_offset)}};
  }

  [[nodiscard]] Route new_address(SimulatedPlayer* owner) {
    owners.push_back(owner);
    Route route{.scope = static_cast<std::uint32_t>(owners.size() - 1)};
    BitWriter{route.remote}.bits(route.scope, 32);
    return route;
  }

  void observe(Direction direction, Bytes datagram) const {
    if (options.on_datagram) options.on_datagram(direction, as_text(datagram));
  }

  void to_client(const Datagram& datagram);

  HarnessOptions options;
  Random seeds;
  TimePoint start;
  TimePoint now = start;
  Duration wall_offset = 1'000'000'000s - start.time_since_epoch();
  std::vector<GameType> games;
  std::vector<SimulatedPlayer*> owners;  // by address; null where nobody listens
  SimulatedDisk disk;
  std::unique_ptr<SimulatedServer> server;
};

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
        client_{make_client(options_.client, std::make_unique<Line>(*this))} {
    route_ = world.new_address(this);
  }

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
    world_->owners[route_.scope] = nullptr;
    route_ = world_->new_address(this);
  }

  std::optional<std::int64_t> corrupt_state() override { return corrupt_simulation(client_); }

  void set_step_cost(Duration cost) noexcept override { step_cost_ = cost; }

  void carry_down(const Datagram& datagram) {
    down_.carry(datagram.arrival, datagram.bytes,
                [&](TimePoint arrival, Bytes bytes) { inbox_.push({.arrival = arrival, .bytes = bytes}); });
  }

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

    void send(Bytes datagram) override {
      auto& world = *player_->world_;
      world.observe(Direction::to_server, datagram);
      player_->up_.carry(world.now, datagram, [&](TimePoint arrival, Bytes bytes) {
        world.server->deliver({player_->route_, arrival, bytes});
      });
    }

    std::optional<Received> receive() override {
      const auto datagram = player_->inbox_.pop(player_->world_->now);
      if (!datagram) return std::nullopt;
      return Received{datagram->bytes, player_->local_time(datagram->arrival)};
    }

   private:
    SimulatedPlayer* player_;
    std::uint64_t steps_ = 0;
    TimePoint worked_;
  };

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
  Route route_;
  LinkModel up_;
  LinkModel down_;
  DelayLine inbox_;
  Bot bot_;
  DisplayClock display_;
  Client client_;  // last, as it sends when it is destroyed
};

void World::to_client(const Datagram& datagram) {
  observe(Direction::to_client, datagram.bytes);
  if (auto* player = owners[datagram.route.scope]) player->carry_down(datagram);
}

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
  if (options.client.games.empty()) options.client.games = state_->world.games;
  return *state_->players.emplace_back(std::make_unique<SimulatedPlayer>(state_->world, std::move(options)));
}

void Harness::run_for(Duration span) {
  static_cast<void>(run_until([] { return false; }, span));
}

bool Harness::run_until(const std::function<bool()>& condition, Duration limit) {
  auto& world = state_->world;
  for (const auto end = world.now + limit; !condition();) {
    auto next = world.server->wake_time();
    SimulatedPlayer* earliest = nullptr;
    for (const auto& player : state_->players) {
      if (const auto wake = player->wake_time(); wake < next) std::tie(next, earliest) = std::pair{wake, player.get()};
    }
    world.now = std::clamp(next, world.now, std::max(end, world.now));
    if (next > end) return condition();

    if (earliest != nullptr) {
      earliest->wake();
    } else {
      world.server->wake();
    }
  }
  return true;
}

void Harness::set_step_cost(Duration cost) noexcept { state_->world.server->set_step_cost(cost); }
void Harness::set_room_step_cost(std::string room, Duration cost) {
  state_->world.server->set_step_cost(std::move(room), cost);
}
void Harness::stall_server(Duration span) noexcept { state_->world.server->stall_until(now() + span); }
void Harness::drain_server(Duration limit) { state_->world.server->drain(now() + limit); }
void Harness::stop_server() { state_->world.server->stop(now()); }
void Harness::restart_server() { state_->world.start_server(); }

void Harness::crash_server(std::string_view room) {
  state_->world.disk.crashes.emplace(room, now());
  restart_server();
}

void Harness::shift_wall_clock(Duration shift) noexcept { state_->world.wall_offset += shift; }

void Harness::inject(std::string_view datagram) {
  state_->world.server->deliver({state_->stranger, now(), as_bytes(datagram)});
}

TimePoint Harness::now() const noexcept { return state_->world.now; }

std::chrono::system_clock::time_point Harness::wall_time() const noexcept { return state_->world.moment().wall; }

Metrics Harness::metrics() const { return state_->world.server->metrics(); }
std::vector<RoomStatus> Harness::rooms() const { return state_->world.server->status().list_rooms(); }
std::string Harness::trace() const { return admin_page("/trace"); }

std::string Harness::admin_page(std::string target) const {
  auto reply = answer_admin(*state_->world.server, {"GET", std::move(target)});
  if (reply.status == 400 || reply.status == 404) throw std::invalid_argument{reply.body};
  return std::move(reply.body);
}

std::future<BackendReply> Harness::ask(BackendRequest request) {
  auto reply = promise_reply(request);
  state_->world.server->submit(std::move(request));
  return std::async(std::launch::deferred, [this, pending = std::move(reply)]() mutable {
    // A harness that is gone has replied to all.
    const auto has_come = [&] { return pending.wait_until(TimePoint{}) == std::future_status::ready; };
    return has_come() || run_until(has_come) ? pending.get()
                                             : BackendReply{BackendStatus::timed_out, "the server is stalled"};
  });
}

std::map<std::string, std::string>& Harness::saves() noexcept {
  return state_->world.disk.shelf.files(ImageKind::save);
}

std::map<std::string, std::string>& Harness::sleeping_rooms() noexcept {
  return state_->world.disk.shelf.files(ImageKind::sleeping);
}

Game* Harness::find_game(std::string_view room) const noexcept { return state_->world.server->find_game(room); }

}  // namespace tactus
