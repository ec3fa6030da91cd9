#pragma once

#include <functional>

#include "host/datagram.hpp"
#include "peer/peer_messages.hpp"
#include "transport/connection.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

using SendDatagram = std::function<void(const Route&, Bytes)>;

// One end of a connection between two servers: messages of any size, once and in order, in the packets of a player's
// connection. Owns no clock or socket.
class PeerLink {
 public:
  // Each end sends far more often than this.
  static constexpr Duration longest_silence = std::chrono::seconds{3};
  // For which an end that has cancelled tries to say so.
  static constexpr Duration parting_time = std::chrono::milliseconds{500};

  PeerLink(const SessionSetup& setup, const Route& route, TimePoint now)
      : connection_{setup}, route_{route}, heard_at_{now} {}

  // False if the datagram is not of this link.
  bool receive(const Datagram& datagram);
  // The other end is slowed down while this is not called. Throws std::runtime_error for what is no message.
  [[nodiscard]] std::optional<peer::Message> next_message();

  // Throws std::length_error for one that is too large.
  void send(const peer::Message& message);
  // Every few milliseconds.
  void flush(TimePoint now, const SendDatagram& send);

  // Text that stands for the other end's address.
  [[nodiscard]] std::string peer() const { return to_base64(route_.remote) + ':' + std::to_string(route_.port); }
  [[nodiscard]] bool is_silent(TimePoint now) const noexcept { return now - heard_at_ > longest_silence; }
  [[nodiscard]] std::size_t backlog_bytes() const noexcept { return outgoing_.backlog_bytes(); }
  [[nodiscard]] Duration round_trip() const noexcept {
    return connection_.sent().round_trip().smoothed().value_or(Duration{});
  }
  // How long before `now` the other end's clock showed this, from 0 to an hour.
  [[nodiscard]] Duration age_of(std::int64_t peer_ns, TimePoint now) const noexcept;

 private:
  Connection connection_;
  Route route_;
  ReliableSender outgoing_{0};
  ReliableReceiver incoming_{0};
  Buffer unfinished_;  // of the next message
  bool owes_ack_ = false;
  TimePoint heard_at_;
  TimePoint next_sign_of_life_ = TimePoint::min();
  // Of the packet that came fastest: its arrival by our clock, less its sending by theirs.
  std::chrono::microseconds least_transit_ = std::chrono::microseconds::max();
  std::optional<Duration> least_round_trip_;
};

}  // namespace tactus
