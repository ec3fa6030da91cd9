#pragma once

#include "lockstep/frame_sender.hpp"
#include "packets/tick_header.hpp"
#include "session/path_validator.hpp"
#include "session/shard_context.hpp"
#include "snapshot/send_budget.hpp"
#include "snapshot/snapshot_encoder.hpp"
#include "transport/connection.hpp"
#include "util/token_bucket.hpp"

namespace tactus {

// What a room says to all its seats after a step.
struct Broadcast {
  std::int64_t tick = 0;
  TimePoint due;  // when that tick was due, with all skipped time counted
  SkippedTime skipped;
  bool late = false;
  Duration started_late{};    // if so, how long after it was due the step began
  bool state_is_due = false;  // a snapshot, or the frames
  SnapshotSource* snapshots = nullptr;
};

// A player's connection: keys, address, and what that client has acknowledged. It makes their packets, and is in the
// session table for as long as it exists.
class ClientConnection {
 public:
  // What a packet says about the connection itself.
  struct News {
    std::optional<Challenge> echo;
    bool has_seating = false;
  };

  ClientConnection(ShardContext& context, const Admission& admission, Seat& seat);
  ClientConnection(const ClientConnection&) = delete;
  ClientConnection& operator=(const ClientConnection&) = delete;
  ~ClientConnection();

  // Changes to the connection of a resume, to which all that was sent on the last is simply lost. False if that
  // connection is older than the present one.
  [[nodiscard]] bool renew(const Admission& admission);

  void prefetch() const noexcept {
    sent().prefetch();
    snapshots_.prefetch();
  }

  // Decrypts into the buffer, and takes in the acknowledgements.
  [[nodiscard]] std::variant<Incoming, Drop> open(const Datagram& datagram, DatagramBuffer& buffer);
  // For a packet that was read whole. `tick` is the room's.
  void accept(const Incoming& packet, const Datagram& datagram, const News& news, std::int64_t tick);
  // False if a newer packet has already repeated or replaced this one's inputs.
  [[nodiscard]] bool take_input(PacketNumber packet, std::int64_t stamp, TimePoint arrival) noexcept;
  void owe_ack() noexcept { owed_ack_ = true; }

  // Once a step.
  [[nodiscard]] bool has_timed_out(TimePoint now) noexcept;
  // Sends the time, the messages that are due, and the state: frames if there is a sender of them, or else a snapshot.
  void send(const Broadcast& broadcast, PlayerId viewer, ReliableSender& outbox, FrameSender* frames, TimePoint now);
  void send_messages(ReliableSender& outbox, TimePoint now) { transmit(std::nullopt, outbox, {}, now); }

  [[nodiscard]] const SendLog& sent() const noexcept { return connection_.sent(); }
  [[nodiscard]] const Route& route() const noexcept { return path_.route(); }

 private:
  struct NewestInput {
    PacketNumber packet = -1;
    std::int64_t stamp = 0;
    TimePoint arrival;
  };

  // At most one is set.
  struct State {
    FrameSender* frames = nullptr;
    SnapshotEncoder* snapshot = nullptr;
  };

  [[nodiscard]] TickHeader header_for(const Broadcast& broadcast, TimePoint now) noexcept;
  void transmit(const std::optional<TickHeader>& header, ReliableSender& outbox, State state, TimePoint now);
  void challenge_new_address(TimePoint now);
  void emit(const Route& route, Bytes datagram);

  ShardContext* context_;
  Connection connection_;
  PathValidator path_;
  TokenBucket packet_budget_;
  SendBudget send_budget_;
  SnapshotEncoder snapshots_;

  PacketNumber newest_packet_ = -1;
  std::optional<NewestInput> newest_input_;
  std::int64_t heard_at_tick_ = 0;
  Duration silence_{};
  std::optional<TimePoint> last_step_;
  bool owed_ack_ = false;
  bool has_seating_ = false;

  // The skipped time goes in every packet from this one on, until one of them is acknowledged.
  std::optional<SkippedTime> announced_;
  PacketNumber announced_in_ = 0;

  Seat* seat_;
};

}  // namespace tactus
