#pragma once

#include "links/delay_line.hpp"
#include "links/link_model.hpp"
#include "simulation/world.hpp"

namespace tactus {

// A simulated player's socket, which talks to one server over that player's link. As in a real client, an heir gets a
// socket of its own, so its answers are told apart even if it is the server that the player is on.
class SimulatedSocket {
 public:
  // All must outlive it.
  SimulatedSocket(World& world, const World::Host& server, LinkModel& up, LinkModel& down, Carrier carrier)
      : world_{&world}, server_{&server}, up_{&up}, down_{&down}, carrier_{carrier}, address_{take_address()} {}
  SimulatedSocket(const SimulatedSocket&) = delete;
  SimulatedSocket& operator=(const SimulatedSocket&) = delete;
  ~SimulatedSocket() { world_->close_address(address_); }

  void change_address() {
    world_->close_address(address_);
    address_ = take_address();
  }

  void send(Bytes datagram) {
    world_->observe(Direction::to_server, datagram);
    up_->carry(world_->now, datagram, [&](TimePoint arrival, Bytes bytes) {
      server_->server->deliver({address_, arrival, bytes});
    });
  }

  // The bytes last until the next call.
  [[nodiscard]] std::optional<Datagram> receive() { return inbox_.pop(world_->now); }

 private:
  [[nodiscard]] Route take_address() {
    auto route = world_->new_address([this](const Datagram& sent) {
      down_->carry(sent.arrival, sent.bytes, [&](TimePoint arrival, Bytes bytes) {
        inbox_.push({sent.route, arrival, bytes});
      });
    });
    route.carrier = carrier_;
    return route;
  }

  World* world_;
  const World::Host* server_;
  LinkModel* up_;
  LinkModel* down_;
  Carrier carrier_;
  DelayLine inbox_;
  Route address_;
};

}  // namespace tactus
