#pragma once

#include <optional>

#include <tactus/client.hpp>

#include "input/input_forecast.hpp"
#include "packets/checksum.hpp"
#include "sim/scene_interpolator.hpp"
#include "timing/jitter_buffer.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// Where a client's scenes come from: snapshots, a lockstep simulation or a recording. One is picked as the match
// begins, and from then on neither the session nor the view knows which. Its methods throw what the session cannot go
// on from. Only `advance` and `predict` call the game.
class SceneSource {
 public:
  virtual ~SceneSource() = default;

  // For the view.

  // The latest tick of which it has anything.
  [[nodiscard]] virtual std::int64_t newest_tick() const noexcept = 0;
  // Builds the scene at this tick. Past their newest states, entities carry on for at most `overshoot` ticks.
  virtual void interpolate(double tick, double overshoot, SceneInterpolator& interpolator) = 0;

  // For the session, which a recording does without.

  // Takes the state at the end of a packet, or fails the reader. Returns what has thereby arrived, if anything has.
  [[nodiscard]] virtual std::optional<JitterBuffer::Arrival> read_state(BitReader& /*in*/,
                                                                        const JitterBuffer::Arrival& /*packet*/) {
    return std::nullopt;
  }
  // False if the message is malformed, or has no place here.
  [[nodiscard]] virtual bool read_message(const Message& /*message*/, ReliableSender& /*replies*/) { return false; }
  // The server itself has sent an event of this tick.
  virtual void note_event(std::int64_t /*tick*/) noexcept {}
  [[nodiscard]] virtual std::optional<Checksum> checksum() const noexcept { return std::nullopt; }

  // Once in each of the game's calls, `elapsed` after the one before. The last must leave no work undone. False if it
  // has fallen too far behind.
  [[nodiscard]] virtual bool advance(Duration /*elapsed*/, bool /*last*/) { return true; }
  // Moves on what the player's own inputs move, in the frame that the view has just made with this interpolator.
  virtual void predict(const Frame& /*frame*/, SceneInterpolator& /*shown*/, const InputForecast& /*inputs*/,
                       TimePoint /*present*/) {}

  // What `Client` tells the game.

  [[nodiscard]] virtual double join_progress() const noexcept { return 0; }
  [[nodiscard]] virtual const Game* game() const noexcept { return nullptr; }
  [[nodiscard]] virtual std::optional<Divergence> divergence() const { return std::nullopt; }
  virtual void fill(ClientStats& /*stats*/) const noexcept {}

  // As the functions of client_internals.hpp.

  virtual void skip_records() noexcept {}
  virtual std::optional<std::int64_t> corrupt_simulation() { return std::nullopt; }
};

}  // namespace tactus
