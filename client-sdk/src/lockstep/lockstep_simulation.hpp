#pragma once

#include <memory>
#include <optional>

#include <tactus/client.hpp>

#include "lockstep/desync_recorder.hpp"
#include "lockstep/sealed_frames.hpp"
#include "lockstep/state_download.hpp"
#include "render/event_queue.hpp"
#include "render/scene_source.hpp"
#include "sim/hash_log.hpp"
#include "timing/work_clock.hpp"

namespace tactus {

// All that a lockstep client is made from. What it refers to must outlive that.
struct LockstepSetup {
  const GameType& game;
  const Seating& seating;
  const ClientOptions& options;
  EventQueue& events;
  WorkClock clock;
};

// A lockstep client's verified game: it downloads the state, runs the server's sealed frames, reports checksums and
// takes repairs. What is shown of it is left to the classes that derive from it.
class LockstepSimulation : public SceneSource {
 public:
  [[nodiscard]] std::int64_t newest_tick() const noexcept final { return current_ ? current_->simulation.tick() : 0; }
  [[nodiscard]] Tempo tempo() const noexcept override { return current_ ? current_->simulation.tempo() : Tempo{}; }

  [[nodiscard]] std::optional<JitterBuffer::Arrival> read_state(BitReader& in,
                                                                const JitterBuffer::Arrival& packet) final;
  [[nodiscard]] bool read_message(const Message& message, ReliableSender& replies) final;
  [[nodiscard]] bool read_piece(const Piece& piece) final;
  // The server sends events itself until it has sent the first state. These are not made again.
  void note_event(std::int64_t tick) noexcept final { events_through_ = std::max(events_through_, tick); }
  [[nodiscard]] std::optional<Checksum> checksum() const noexcept final;
  [[nodiscard]] bool advance(Duration elapsed, bool last) override;

  [[nodiscard]] double join_progress() const noexcept final;
  [[nodiscard]] const Game* game() const noexcept final { return current_ ? &current_->simulation.game() : nullptr; }
  [[nodiscard]] std::optional<Divergence> divergence() const final { return divergence_; }
  [[nodiscard]] std::string desync_file() const final { return desync_file_; }
  void fill(ClientStats& stats) const noexcept override;

  std::optional<std::int64_t> corrupt_simulation() final;

 protected:
  explicit LockstepSimulation(const LockstepSetup& setup);

  // As each frame arrives. It may be on the network thread, so it must not call the game.
  virtual void on_sealed(const InputFrame& /*frame*/) {}
  // The verified game has been loaded from a state: at the join, or in a repair at the tick where it stood.
  virtual void on_loaded() = 0;
  virtual void before_step(const InputFrame& /*frame*/) {}
  virtual void after_step(Duration cost) = 0;
  // Once for each tick. False if too many events are waiting.
  [[nodiscard]] virtual bool add_events(std::int64_t tick, const StepOutput& output) = 0;

  // Null until the client plays.
  [[nodiscard]] Simulation* verified() noexcept { return current_ ? &current_->simulation : nullptr; }
  [[nodiscard]] bool has_run_all() const noexcept { return newest_tick() == frames_.newest_tick(); }
  // It may be true of a tick that has yet to be run, as the server sends events during a join.
  [[nodiscard]] bool has_given_events_of(std::int64_t tick) const noexcept { return tick <= events_through_; }
  [[nodiscard]] const RoomSetup& room() const noexcept { return room_; }
  [[nodiscard]] TimePoint work_time() const { return clock_(steps_); }
  // Returns how long it took.
  Duration timed_step(Simulation& simulation, const InputFrame& frame);

 private:
  // A simulation from one saved state onwards.
  struct Run {
    Simulation simulation;
    HashLog hashes;
    std::uint8_t epoch;
  };

  // How many steps one call may run: the first count in any case, and the second until the deadline.
  struct Ration {
    std::int64_t least = 0;
    std::int64_t most = 0;
    TimePoint deadline;
  };

  [[nodiscard]] bool read_offer(Bytes body);
  [[nodiscard]] bool answer_desync(Bytes body, ReliableSender& replies);
  void load(Bytes state);
  [[nodiscard]] bool allows(const Ration& ration, std::int64_t steps) const;
  void catch_up(const Ration& ration);
  void adopt_caught_up_run();
  [[nodiscard]] bool has_frame_for(const Run& run) const noexcept {
    return run.simulation.tick() < frames_.newest_tick();
  }
  void step(Run& run);
  void forget_frames() noexcept;

  const GameType* game_;
  RoomSetup room_;
  Features features_;
  WorkClock clock_;
  std::int64_t ticks_per_send_;
  std::uint64_t steps_ = 0;
  SealedFrames frames_;

  bool expects_state_ = true;
  std::optional<StateDownload> download_;
  std::optional<std::uint8_t> downloaded_epoch_;
  // A repair runs behind the scenes until it has caught up with the simulation that it replaces.
  std::unique_ptr<Run> current_;
  std::unique_ptr<Run> catching_up_;
  std::int64_t events_through_ = 0;
  std::optional<DesyncRecorder> desync_recorder_;

  bool has_arrived_ = false;
  bool overwhelmed_ = false;  // frames piled up faster than they were run, or events faster than they were shown
  bool corrupt_next_ = false;
  std::uint64_t desyncs_ = 0;
  std::uint64_t repairs_ = 0;
  std::optional<Divergence> divergence_;
  std::string desync_file_;
};

}  // namespace tactus
