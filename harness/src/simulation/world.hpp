#pragma once

#include <deque>

#include "links/link_model.hpp"
#include "simulation/simulated_server.hpp"

namespace tactus {

// The clock and the network that all of a harness's servers and players share. An address is a number, which is kept in
// a route's scope.
class World {
 public:
  using Listener = std::function<void(const Datagram&)>;

  // A machine, which outlasts the servers that run on it.
  struct Host {
    GameType game;
    HarnessOptions options;
    std::string address;
    Route route;
    SimulatedDisk disk;
    std::unique_ptr<SimulatedServer> server;
  };

  World(GameType game, HarnessOptions given);

  // The options are checked as Server does.
  Host& add_host(GameType game, ServerOptions server);
  void start_server(Host& host);
  // Null if there is none.
  [[nodiscard]] Host* find_host(std::string_view address) noexcept;
  void set_server_link(const Link& link) noexcept { server_link_.set(link, now); }

  // The listener is given datagrams as they are sent, each with its sender's route. It may be empty.
  [[nodiscard]] Route new_address(Listener listener);
  void close_address(const Route& route) { listeners_[route.scope] = nullptr; }
  void observe(Direction direction, Bytes datagram) const;

  [[nodiscard]] Moment moment() const noexcept;

  HarnessOptions options;
  Random seeds{options.seed};
  TimePoint now{options.uptime};
  Duration wall_offset = std::chrono::seconds{1'000'000'000} - options.uptime;
  std::vector<GameType> games;
  std::deque<Host> hosts;
  Host* current = nullptr;

 private:
  void carry_from(const Host& sender, const Datagram& datagram);

  std::vector<Listener> listeners_;  // by address
  LinkModel server_link_{Link::lan(), ~options.seed, Direction::to_server, now};
};

}  // namespace tactus
