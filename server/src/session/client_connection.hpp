#pragma once

#include "packets/client_packet.hpp"
#include "replication/client_feed.hpp"
#include "session/path_validator.hpp"
#include "session/shard_context.hpp"
#include "session/time_reporter.hpp"
#include "transport/connection.hpp"
#include "util/token_bucket.hpp"

namespace tactus {

// The server's end of a client's connection: its keys, its address and its silence. It makes that client's packets, and
// is in its shard's session table for as long as it has a shard.
class ClientConnection {
 public:
  ClientConnection(ShardContext& context, const Admission& admission, Seat& seat);
  ClientConnection(const ClientConnection&) = delete;
  ClientConnection& operator=(const ClientConnection&) = delete;
  ~ClientConnection();

  // Null while it is between two shards.
  void move_to(ShardContext* context);

  // Changes to the connection of a resume, to which all that was sent on the last is simply lost. False if that
  // connection is older than the present one.
  [[nodiscard]] bool renew(const Admission& admission);

  // For a seat from another server: nothing is sent until its client has come, with a `renew`.
  void await_client() noexcept { is_reached_ = false; }
  [[nodiscard]] bool is_reached() const noexcept { return is_reached_; }
  // The last thing that is done with it.
  void leave_signpost(Ticket ticket);

  // Decrypts into the buffer, and takes in the acknowledgements.
  [[nodiscard]] std::variant<Incoming, Drop> open(const Datagram& datagram, DatagramBuffer& buffer);
  // For a packet that was read whole. `tick` is the room's.
  void accept(const Incoming& packet, const ClientPacket& body, const Datagram& datagram, std::int64_t tick);
  // False if a newer packet has already repeated or replaced this one's inputs.
  [[nodiscard]] bool take_input(PacketNumber packet, std::int64_t stamp, TimePoint arrival) noexcept {
    return time_.on_input(packet, stamp, arrival);
  }
  void owe_ack() noexcept { owed_ack_ = true; }

  // Once a step.
  [[nodiscard]] bool has_timed_out(TimePoint now) noexcept;
  // Sends the time, the messages that are due, and the feed's state. There is no feed before the seating.
  void send(const Broadcast& broadcast, ReliableSender& stream, ClientFeed* feed, TimePoint now);
  void send_messages(ReliableSender& stream, TimePoint now);

  [[nodiscard]] const SendLog& sent() const noexcept { return connection_.sent(); }
  [[nodiscard]] bool is_answering() const noexcept { return silence_ < std::chrono::seconds{1}; }
  [[nodiscard]] bool is_congested() const noexcept { return connection_.congestion().is_congested(); }
  [[nodiscard]] const Route& route() const noexcept { return path_.route(); }

 private:
  void time_the_way_down(const ClientPacket& body, TimePoint arrival) noexcept;
  [[nodiscard]] bool is_worth_a_state() noexcept;
  [[nodiscard]] bool is_time_for(std::size_t wanted_bytes, TimePoint now) noexcept;
  [[nodiscard]] bool has_credit_to_spare() const noexcept;
  void transmit(const std::optional<TickHeader>& header, ReliableSender& stream, ClientFeed* state, TimePoint now);
  void send_pieces(BulkTransfer& transfer, TimePoint now);
  void challenge_new_address(TimePoint now);

  ShardContext* context_;
  Connection connection_;
  PathValidator path_;
  TokenBucket packet_budget_;
  TimeReporter time_;
  std::chrono::milliseconds way_up_{};  // with the difference of the two clocks
  Duration silence_{};
  std::optional<TimePoint> last_step_;
  int state_datagrams_ = 0;  // of the last state, less those that have been made up for
  bool has_client_clock_;
  bool owed_ack_ = false;
  bool has_seating_ = false;  // so it can read a state
  bool is_reached_ = true;
  Seat* seat_;
};

}  // namespace tactus
