#pragma once

#include <memory>
#include <string_view>

#include "messages/seating.hpp"
#include "replication/client_feed.hpp"
#include "sim/simulation.hpp"

namespace tactus {

class DelayedReplication;
class Outbox;

// How one room reaches its clients: snapshot/ has one way, and lockstep/ the other. A room picks one as it opens, and
// from then on neither it nor its seats know which. Its methods let the game's exceptions through.
class Replication {
 public:
  virtual ~Replication() = default;

  virtual void prefetch() const noexcept {}
  // To another shard, whose these are.
  virtual void move_to(Counters& counters, Outbox& outbox, Scene& scratch) noexcept = 0;

  // To another server: what its clients' checksums build on, if they have any. The second is before the first step.
  [[nodiscard]] virtual std::uint32_t chain() const noexcept { return 0; }
  virtual void go_on_from(std::uint32_t /*chain*/) {}

  // What clients are told of the room, out of all that would set up a simulation of it.
  [[nodiscard]] virtual Seating seating_from(Seating setup) const = 0;
  // How much each player's commands may come to. Infinite if there is no limit.
  [[nodiscard]] virtual double command_bytes_per_second() const noexcept = 0;
  // For a client that is seated after the latest step, with the features of its connection.
  [[nodiscard]] virtual std::unique_ptr<ClientFeed> open_feed(PlayerId viewer, std::string_view name,
                                                              Features features) = 0;

  // Both once a tick. With `state_is_due`, the feeds are then asked for the state.
  virtual void after_step(const InputFrame& /*frame*/) {}
  virtual void publish(Simulation& simulation, bool state_is_due) = 0;
  // Instead of both, for a slot of a pause that has no step.
  virtual void rest() {}

  // It is given steps only while this lasts.
  [[nodiscard]] virtual std::unique_ptr<DelayedReplication> open_delayed() = 0;
};

// Keeps a room's steps, and later takes a Replication of its own through them. Its methods let the game's exceptions
// through.
class DelayedReplication {
 public:
  virtual ~DelayedReplication() = default;

  [[nodiscard]] virtual Replication& replication() noexcept = 0;
  // After the room's own Replication has published the step. Returns whether a state will be due for it.
  [[nodiscard]] virtual bool add(Simulation& simulation, const InputFrame& frame, bool state_is_due) = 0;
  // Together these take the oldest step, as `after_step` and `publish` do.
  virtual void step() = 0;
  virtual void publish(bool state_is_due) = 0;
};

}  // namespace tactus
