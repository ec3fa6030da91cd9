#include "simulation/world.hpp"

namespace tactus {

World::World(GameType game, HarnessOptions given) : options{std::move(given)}, games{std::move(game)} {
  current = &add_host(games.front(), options.server);
}

World::Host& World::add_host(GameType game, ServerOptions server) {
  auto& host =
      hosts.emplace_back(Host{std::move(game), options, "server-" + std::to_string(hosts.size() + 1) + ":7777"});
  host.options.server = std::move(server);
  try {
    start_server(host);
  } catch (...) {
    hosts.pop_back();
    throw;
  }
  host.route = new_address(nullptr);
  return host;
}

void World::start_server(Host& host) {
  const auto find_server = [this](const std::string& address) {
    const auto* found = find_host(address);
    return found != nullptr ? std::optional{found->route} : std::nullopt;
  };
  SimulatedServer::Surroundings around{[this] { return moment(); },
                                       [this, &host](const Datagram& datagram) { carry_from(host, datagram); },
                                       find_server};
  host.server = std::make_unique<SimulatedServer>(host.game, host.options, std::move(around), seeds, host.disk);
}

World::Host* World::find_host(std::string_view address) noexcept {
  const auto found = std::ranges::find(hosts, address, &Host::address);
  return found == hosts.end() ? nullptr : &*found;
}

Route World::new_address(Listener listener) {
  Route route{.scope = static_cast<std::uint32_t>(listeners_.size())};
  BitWriter{route.remote}.bits(route.scope, 32);
  listeners_.push_back(std::move(listener));
  return route;
}

void World::carry_from(const Host& sender, const Datagram& datagram) {
  if (const auto peer = std::ranges::find(hosts, datagram.route, &Host::route); peer != hosts.end()) {
    observe(Direction::to_server, datagram.bytes);
    return server_link_.carry(datagram.arrival, datagram.bytes, [&](TimePoint arrival, Bytes bytes) {
      peer->server->deliver({sender.route, arrival, bytes});
    });
  }
  observe(Direction::to_client, datagram.bytes);
  if (const auto& listener = listeners_[datagram.route.scope])
    listener({sender.route, datagram.arrival, datagram.bytes});
}

void World::observe(Direction direction, Bytes datagram) const {
  if (options.on_datagram) options.on_datagram(direction, as_text(datagram));
}

Moment World::moment() const noexcept {
  using WallClock = Moment::WallClock;
  return {now, WallClock::time_point{std::chrono::floor<WallClock::duration>(now.time_since_epoch() + wall_offset)}};
}

}  // namespace tactus
