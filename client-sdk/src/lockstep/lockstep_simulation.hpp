#pragma once

#include <deque>
#include <memory>
#include <optional>

#include <tactus/client.hpp>

#include "input/frame_codec.hpp"
#include "messages/state_offer.hpp"
#include "render/event_queue.hpp"
#include "render/scene_source.hpp"
#include "render/simulated_scenes.hpp"
#include "sim/hash_log.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// A lockstep client's own simulation. It runs the server's sealed frames, and gives the view the same scenes and events
// that snapshots would.
class LockstepSimulation final : public SceneSource {
 public:
  // All that it is given must outlive it.
  LockstepSimulation(const GameType& game, const Seating& seating, EventQueue& events);

  [[nodiscard]] std::int64_t newest_tick() const noexcept override { return scenes_.newest_tick(); }
  void interpolate(double tick, double overshoot, SceneInterpolator& interpolator) override {
    scenes_.interpolate(tick, overshoot, interpolator);
  }

  [[nodiscard]] std::optional<JitterBuffer::Arrival> read_state(BitReader& in,
                                                                const JitterBuffer::Arrival& packet) override;
  [[nodiscard]] bool read_message(const Message& message, ReliableSender& replies) override;
  // The server sends events itself until it has sent the first state. These are not made again.
  void note_event(std::int64_t tick) noexcept override { events_through_ = std::max(events_through_, tick); }
  [[nodiscard]] std::optional<Checksum> checksum() const noexcept override;
  [[nodiscard]] bool advance(Duration elapsed, bool last) override;

  [[nodiscard]] double join_progress() const noexcept override;
  [[nodiscard]] const Game* game() const noexcept override { return shown_ ? &shown_->simulation.game() : nullptr; }
  [[nodiscard]] std::optional<Divergence> divergence() const override { return divergence_; }
  void fill(ClientStats& stats) const noexcept override;

  std::optional<std::int64_t> corrupt_simulation() override;

 private:
  struct Sealed {
    Buffer bytes;
    InputFrame frame;  // borrows from the bytes
  };

  // A simulation from one saved state onwards.
  struct Run {
    Simulation simulation;
    HashLog hashes;
    std::uint8_t epoch;
  };

  // The last tick whose frame has arrived.
  [[nodiscard]] std::int64_t sealed_tick() const noexcept { return decoded_.tick; }
  [[nodiscard]] bool store_frames(std::int64_t offset, Bytes bytes);
  [[nodiscard]] bool read_chunk(Bytes chunk);
  void load_download();
  [[nodiscard]] bool answer_desync(Bytes body, ReliableSender& replies);
  // Runs at most this many steps for the simulation that is shown, and as many for one that is catching up.
  void run_frames(std::int64_t max_steps);
  // False if its next frame has not come.
  bool step(Run& run);

  void forget_frames();

  const GameType* game_;
  RoomSetup setup_;
  const Seating* seating_;
  EventQueue* events_;
  SimulatedScenes scenes_;

  Reassembly stream_;
  InputFormat format_;
  FrameDecoder decoder_;
  InputFrame decoded_;
  std::deque<Sealed> frames_;
  std::size_t frame_bytes_ = 0;

  bool expects_state_ = true;
  std::optional<StateOffer> offer_;
  Buffer download_;
  // A repair runs behind the scenes until it has caught up with the simulation that it replaces.
  std::unique_ptr<Run> shown_;
  std::unique_ptr<Run> catching_up_;
  std::int64_t events_through_ = 0;

  bool has_arrived_ = false;
  bool overwhelmed_ = false;  // frames piled up faster than they were run, or events faster than they were shown
  bool corrupt_next_ = false;
  std::uint64_t desyncs_ = 0;
  std::uint64_t repairs_ = 0;
  std::optional<Divergence> divergence_;
};

}  // namespace tactus
