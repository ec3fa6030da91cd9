#pragma once

#include "input/frame_codec.hpp"
#include "packets/frame_tail.hpp"
#include "rollback/rollback_scenes.hpp"

namespace tactus::testing {

// A client's rollback with no network: the caller seals each frame, and says which tick the screen is to show.
class WiredRollback {
 public:
  WiredRollback(GameType game, const RoomSetup& setup, const ClientOptions& options)
      : server{game, setup, features_declared_by(game), 0},
        game_{std::move(game)},
        options_{options},
        seating_{.schema = game_.schema,
                 .origin = Origin{setup.seed, setup.room_size, setup.options.values()},
                 .features = features_declared_by(game_)},
        scenes_{{game_, seating_, options_, events_, [](std::uint64_t /*steps*/) { return TimePoint{}; }}} {
    sent_.push_back({INT64_MIN, format_.quantise({}, {})});
    const auto packed = compress_state(server.save());
    ReliableSender replies{0};
    const bool taken =
        scenes_.read_message({MessageType::state_offer, encode(StateOffer{.packed_bytes = packed.size()})}, replies) &&
        scenes_.read_message({MessageType::state_chunk, packed}, replies) && scenes_.advance({}, false);
    if (!taken || scenes_.game() == nullptr) throw std::logic_error{"the client did not take its first state"};
  }

  // Steps the server, and sends the frame.
  void seal(const InputFrame& frame) {
    server.step(frame);
    const auto bytes = encoder_.encode(frame);
    DatagramBuffer buffer;
    BitWriter out{buffer};
    write_frame_tail(out, {std::exchange(offset_, offset_ + std::ssize(bytes)), bytes});
    BitReader in{out.finish()};
    static_cast<void>(scenes_.read_state(in, {}));
  }

  void run_sealed() { static_cast<void>(scenes_.advance({}, false)); }

  // All of a frame's work but its interpolation.
  double run_ahead(double tick) {
    const TimePoint present{from_seconds(tick / seating_.tick_rate.hertz())};
    const InputForecast inputs{format_, sent_, sent_.front().state, present, tick, seating_.tick_rate.hertz()};
    const auto verified = scenes_.newest_tick();
    const auto time = scenes_.run_ahead({static_cast<double>(verified), verified}, {inputs, present});
    return time ? time->tick : 0;
  }

  [[nodiscard]] const Scene& show(double tick) {
    scenes_.interpolate(run_ahead(tick), 0, shown_);
    return shown_.scene();
  }

  [[nodiscard]] RollbackScenes& source() noexcept { return scenes_; }
  [[nodiscard]] EventQueue& events() noexcept { return events_; }
  [[nodiscard]] ClientStats stats() const noexcept {
    ClientStats stats;
    scenes_.fill(stats);
    return stats;
  }

  Simulation server;

 private:
  GameType game_;
  ClientOptions options_;
  Seating seating_;
  InputFormat format_{seating_.schema};
  FrameEncoder encoder_{format_};
  std::int64_t offset_ = 0;
  Ring<InputChange> sent_;
  EventQueue events_;
  RollbackScenes scenes_;
  SceneInterpolator shown_{seating_.schema};
};

}  // namespace tactus::testing
