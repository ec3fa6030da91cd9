#pragma once

#include <deque>
#include <memory>
#include <optional>

#include <tactus/client.hpp>

#include "input/frame_codec.hpp"
#include "render/view.hpp"
#include "sim/hash_log.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// A lockstep client's own simulation. It runs the server's frames, and gives the view the same scenes and events that
// snapshots would. Its methods throw std::runtime_error for what it cannot go on from, and only `advance` calls the
// game, whose exceptions it lets through.
class LockstepSimulation {
 public:
  // The game and the view must outlive it.
  LockstepSimulation(const GameType& game, const Seating& seating, View& view);

  // Fails the reader if they are malformed.
  void read_frames(BitReader& in);
  // False if it is malformed or out of place.
  [[nodiscard]] bool read_message(const Message& message, ReliableSender& outbox);

  // The server sends events itself until it has sent the first state. These are not made again.
  void note_event(std::int64_t tick) noexcept { events_through_ = std::max(events_through_, tick); }

  // Runs at most this many steps for the simulation that is shown, and as many for one that is catching up.
  void advance(int max_steps);
  // Changes one bit of the state after the next step, and returns that step's tick. For drills.
  std::int64_t corrupt();

  // The last tick whose frame has arrived.
  [[nodiscard]] std::int64_t newest_tick() const noexcept { return decoded_.tick; }
  // Null until the first state has arrived and caught up.
  [[nodiscard]] const Simulation* simulation() const noexcept { return shown_ ? &shown_->simulation : nullptr; }
  [[nodiscard]] std::optional<Checksum> checksum() const noexcept;
  // Whether frames piled up faster than they were run, or events faster than they were shown.
  [[nodiscard]] bool is_overwhelmed() const noexcept { return overwhelmed_; }
  [[nodiscard]] double join_progress() const noexcept;
  void fill(ClientStats& stats) const noexcept;
  [[nodiscard]] const std::optional<Divergence>& divergence() const noexcept { return divergence_; }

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

  [[nodiscard]] bool store_frames(std::int64_t offset, Bytes bytes);
  [[nodiscard]] bool read_chunk(Bytes chunk);
  void load_download();
  [[nodiscard]] bool answer_desync(Bytes body, ReliableSender& outbox);
  // False if its next frame has not come.
  bool step(Run& run);

  void forget_frames();

  const GameType* game_;
  RoomSetup setup_;
  View* view_;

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

  bool overwhelmed_ = false;
  bool corrupt_next_ = false;
  std::uint64_t desyncs_ = 0;
  std::uint64_t repairs_ = 0;
  std::optional<Divergence> divergence_;
};

}  // namespace tactus
