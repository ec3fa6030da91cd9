#include "lockstep/lockstep_replication.hpp"

#include <algorithm>

#include "input/frame_codec.hpp"
#include "lockstep/desync_repair.hpp"
#include "lockstep/frame_sender.hpp"

namespace tactus {
namespace {

// Every command goes to every client, so one player's must not fill the others' links. Both limits of the room are
// about a quarter of what the reliable channel can carry.
constexpr double player_command_bytes_per_second = 8192;
constexpr double room_command_bytes_per_second = 131'072;
constexpr double room_command_bytes_per_tick = 12'000;

class LockstepFeed final : public ClientFeed {
 public:
  // `sealed_frame` is the room's, and is of the latest step whenever it is read.
  LockstepFeed(const Bytes& sealed_frame, Authority& authority, std::string_view name, std::size_t piece_bytes)
      : sealed_frame_{&sealed_frame}, repair_{authority, std::string{name}, piece_bytes} {}

  [[nodiscard]] LiveFeed live(ReliableSender& stream) override {
    frames_.flush(stream);
    auto live = repair_.live();
    live.frames_offset = frames_.offset();
    return live;
  }
  void go_on_from(const LiveFeed& live, std::int64_t /*tick*/) override {
    frames_.go_on_from(live.frames_offset);
    repair_.go_on_from(live);
  }

  void on_acknowledgements(const SendLog& sent) override {
    for (const auto packet : sent.just_acked()) {
      frames_.on_acked(packet);
      if (transfer() != nullptr) transfer()->on_acked(packet);
    }
  }
  void on_checksum(const Checksum& checksum) override { repair_.on_checksum(checksum); }
  [[nodiscard]] bool on_message(const Message& message) override {
    return message.type == MessageType::hashes && repair_.on_hashes(message.body);
  }

  void after_step(ReliableSender& stream) override { frames_.push(*sealed_frame_, stream); }
  [[nodiscard]] Reason after_publish(ReliableSender& stream) override {
    const bool is_kept = repair_.follow(stream);
    set_transfer(repair_.transfer());
    return is_kept ? Reason::none : Reason::desynced;
  }
  [[nodiscard]] bool needs_events() const noexcept override { return repair_.needs_events(); }
  // The last frames hold the last events, and the final scene.
  void flush(ReliableSender& stream) override { frames_.flush(stream); }

  [[nodiscard]] std::size_t wanted_bytes() const noexcept override {
    return usual_framing_bytes + frames_.unacknowledged_bytes();
  }
  void begin_state(TimePoint /*now*/, const Connection& connection, ReliableSender& stream) override {
    frames_.begin(connection.congestion().credit_bytes() - std::int64_t{usual_framing_bytes}, stream);
  }
  [[nodiscard]] std::int64_t least_bits() const noexcept override { return frames_.bits(); }
  bool write_state(BitWriter& out, PacketNumber packet, bool /*last*/) override {
    frames_.write(out, packet);
    return true;
  }
  // A client that joins in a pause begins to play with one of these packets.
  [[nodiscard]] bool sends_in_pause() const noexcept override { return true; }

 private:
  const Bytes* sealed_frame_;
  FrameSender frames_;
  DesyncRepair repair_;
};

class LockstepReplication final : public Replication {
 public:
  LockstepReplication(const Settings& settings, Counters& counters, Outbox& outbox, const RoomSetup& room)
      : settings_{&settings},
        counters_{&counters},
        outbox_{&outbox},
        room_{room},
        encoder_{settings.input_format},
        authority_{room.room, settings.options.tick_rate, outbox, counters} {}

  void move_to(Counters& counters, Outbox& outbox, Scene& /*scratch*/) noexcept override {
    counters_ = &counters;
    outbox_ = &outbox;
    authority_.move_to(outbox, counters);
  }

  [[nodiscard]] std::uint32_t chain() const noexcept override { return authority_.hashes().chain(); }
  void go_on_from(std::uint32_t chain) override { authority_.go_on_from(chain); }

  [[nodiscard]] Seating seating_from(Seating setup) const override { return setup; }

  [[nodiscard]] double command_bytes_per_second() const noexcept override {
    const auto room = std::min(room_command_bytes_per_second, room_command_bytes_per_tick * room_.rate.hertz());
    return std::min(player_command_bytes_per_second, room / static_cast<double>(room_.room_size));
  }

  [[nodiscard]] std::unique_ptr<ClientFeed> open_feed(PlayerId /*viewer*/, std::string_view name,
                                                      Features features) override {
    encoder_.restart();  // this client has seen no frame before the next
    const auto piece_bytes =
        features.has(Feature::state_pieces) ? settings_->options.max_datagram_bytes - piece_framing_bytes : 0;
    return std::make_unique<LockstepFeed>(sealed_frame_, authority_, name, piece_bytes);
  }

  void after_step(const InputFrame& frame) override { sealed_frame_ = encoder_.encode(frame); }

  void publish(Simulation& simulation, bool /*state_is_due*/) override { authority_.follow(simulation); }
  void rest() override { authority_.pass_slot(); }

  [[nodiscard]] std::unique_ptr<DelayedReplication> open_delayed() override;

 private:
  const Settings* settings_;
  Counters* counters_;
  Outbox* outbox_;
  RoomSetup room_;
  FrameEncoder encoder_;
  Bytes sealed_frame_;
  Authority authority_;
};

// Runs the match a second time, from the frames, as a spectator needs a state that is as old as they are.
class DelayedFrames final : public DelayedReplication {
 public:
  DelayedFrames(const Settings& settings, Counters& counters, Outbox& outbox, const RoomSetup& room)
      : settings_{&settings},
        room_{room},
        encoder_{settings.input_format},
        decoder_{settings.input_format, room.room_size},
        replication_{settings, counters, outbox, room} {}

  [[nodiscard]] Replication& replication() noexcept override { return replication_; }

  // The first step is kept as the state that it left.
  [[nodiscard]] bool add(Simulation& simulation, const InputFrame& frame, bool state_is_due) override {
    if (!simulation_) {
      simulation_.emplace(settings_->game, room_, settings_->room_features, 0).load(simulation.save());
      frame_.tick = frame.tick;
    } else {
      const auto bytes = encoder_.encode(frame);
      frames_.push_reused().assign(bytes.begin(), bytes.end());
    }
    return state_is_due;
  }

  void step() override {
    if (!std::exchange(has_begun_, true)) return;
    BitReader in{frames_.front()};
    if (!decoder_.decode(take_frame(in), frame_)) throw std::logic_error{"a delayed frame does not read back"};
    simulation_->step(frame_);
    replication_.after_step(frame_);
    frames_.pop_front();
  }

  void publish(bool state_is_due) override { replication_.publish(*simulation_, state_is_due); }

 private:
  const Settings* settings_;
  RoomSetup room_;
  FrameEncoder encoder_;
  FrameDecoder decoder_;
  Ring<Buffer> frames_;
  InputFrame frame_;
  std::optional<Simulation> simulation_;
  bool has_begun_ = false;
  LockstepReplication replication_;
};

std::unique_ptr<DelayedReplication> LockstepReplication::open_delayed() {
  return std::make_unique<DelayedFrames>(*settings_, *counters_, *outbox_, room_);
}

}  // namespace

std::unique_ptr<Replication> make_lockstep_replication(const Settings& settings, Counters& counters, Outbox& outbox,
                                                       const RoomSetup& room) {
  return std::make_unique<LockstepReplication>(settings, counters, outbox, room);
}

}  // namespace tactus
