#pragma once

#include <optional>

#include <tactus/client.hpp>

#include "history/scene_interpolator.hpp"
#include "input/controls.hpp"
#include "input/input_forecast.hpp"
#include "messages/stale_presses.hpp"
#include "messages/timed_command.hpp"
#include "packets/checksum.hpp"
#include "packets/piece.hpp"
#include "tempo.hpp"
#include "timing/jitter_buffer.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// What a source needs to know of a frame, to predict for it.
struct FrameMoment {
  const InputForecast& inputs;
  TimePoint present;
  double server_speed = 1;  // the share of its tick rate that the server keeps up
};

// Where a client's scenes come from: snapshots, lockstep with or without rollback, a recording, or offline play. One is
// picked as the match begins, and from then on neither the session nor the view knows which. Its methods throw what the
// session cannot go on from. Only `advance`, `run_ahead` and `predict` call the game.
class SceneSource {
 public:
  virtual ~SceneSource() = default;

  // For the view.

  struct RenderTime {
    double tick = 0;
    std::int64_t newest = 0;  // that there is a scene of
  };

  // The latest tick of which it has anything that is not a guess.
  [[nodiscard]] virtual std::int64_t newest_tick() const noexcept = 0;
  // False while it has only a part of the world.
  [[nodiscard]] virtual bool has_whole_scene() const noexcept { return true; }
  // Of the ticks that it has scenes of, those on either side of this one.
  [[nodiscard]] virtual TickPair scenes_around(double tick) const noexcept {
    const auto from = static_cast<std::int64_t>(std::floor(tick));
    return {from, from + 1};
  }
  // As of its last scene.
  [[nodiscard]] virtual Tempo tempo() const noexcept { return {}; }
  // Is given the jitter buffer's render time, and returns the one to show. With nothing, the last picture stays.
  [[nodiscard]] virtual std::optional<RenderTime> run_ahead(RenderTime buffered, const FrameMoment& /*moment*/) {
    return buffered;
  }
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
  // False if it cannot be used now, and so must not be acknowledged.
  [[nodiscard]] virtual bool read_piece(const Piece& /*piece*/) { return false; }
  // What the latest frame showed, which was of this tick.
  [[nodiscard]] virtual Picture picture_at(double tick) const noexcept { return {tick, scenes_around(tick)}; }
  // Whether the player's commands are predicted. If so, it is told of each, with the tick that it is meant for.
  [[nodiscard]] virtual bool predicts_commands() const noexcept { return false; }
  virtual void note_command(const TimedCommand& /*command*/) {}
  virtual void note_stale_presses(const StalePresses& /*presses*/) {}
  // Returns whether it now keeps a long history, which the server is to be told.
  [[nodiscard]] virtual bool allow_for_round_trip(Duration /*round_trip*/) noexcept { return false; }
  // The server itself has sent an event of this tick.
  virtual void note_event(std::int64_t /*tick*/) noexcept {}
  [[nodiscard]] virtual std::optional<Checksum> checksum() const noexcept { return std::nullopt; }

  // Once in each of the game's calls, `elapsed` after the one before. The last must leave no work undone. False if it
  // has fallen too far behind.
  [[nodiscard]] virtual bool advance(Duration /*elapsed*/, bool /*last*/) { return true; }
  // Moves on what the player's own inputs move, in the frame that the view has just made with this interpolator.
  // Returns that frame's effects.
  virtual std::span<const Effect> predict(const Frame& /*frame*/, SceneInterpolator& /*shown*/,
                                          const FrameMoment& /*moment*/) {
    return {};
  }

  // What `Client` tells the game.

  [[nodiscard]] virtual double join_progress() const noexcept { return 0; }
  [[nodiscard]] virtual const Game* game() const noexcept { return nullptr; }
  [[nodiscard]] virtual const Game* predicted_game() const noexcept { return game(); }
  [[nodiscard]] virtual std::optional<Divergence> divergence() const { return std::nullopt; }
  [[nodiscard]] virtual std::string rollback_problem() const { return {}; }
  [[nodiscard]] virtual std::string desync_file() const { return {}; }
  virtual void fill(ClientStats& /*stats*/) const noexcept {}

  // As the functions of client_internals.hpp.

  virtual void skip_records() noexcept {}
  virtual std::optional<std::int64_t> corrupt_simulation() { return std::nullopt; }
};

}  // namespace tactus
