#pragma once

#include <list>

#include "quic/quic_connection.hpp"

namespace tactus {

// The gateway's UDP port. It gives each packet to its connection, and keeps nothing for a client until that has proved
// its address. It owns no clock or socket, and its owner flushes what it sends.
class QuicFront {
 public:
  // The context and the socket must outlive it.
  QuicFront(const WebContext& context, DatagramSocket& socket, bool is_ipv6, Entropy entropy);
  QuicFront(const QuicFront&) = delete;
  QuicFront& operator=(const QuicFront&) = delete;
  ~QuicFront() = default;

  void receive(const Datagram& datagram, TimePoint now);
  // Every few milliseconds, unless it is idle.
  void update(TimePoint now);
  [[nodiscard]] bool is_idle() const noexcept { return connections_.empty(); }
  void hang_up_all(TimePoint now);

 private:
  void greet(const Datagram& datagram, TimePoint now);
  void ask_to_retry(const ngtcp2_pkt_hd& first, const Route& route, TimePoint now);
  void send(const Route& route, const QuicPacket& packet, ngtcp2_ssize size);

  QuicConnection::Shared shared_;
  Key token_secret_;
  std::list<QuicConnection> connections_;  // oldest first
};

}  // namespace tactus
