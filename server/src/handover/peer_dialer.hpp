#pragma once

#include "crypto/jwt.hpp"
#include "packets/handshake.hpp"
#include "peer/peer_link.hpp"

namespace tactus {

// A giver's side of the handshake with its heir. It tries each of its keys, as the two may be in the middle of a
// rotation. Owns no clock or socket.
class PeerDialer {
 public:
  // There must be a key.
  PeerDialer(std::vector<std::string> keys, const Route& heir, const Entropy& entropy, TimePoint now)
      : keys_{std::move(keys)}, heir_{heir}, secret_{draw<Key>(entropy)}, deadline_{now + PeerLink::longest_silence} {
    begin_attempt();
  }

  // False if the datagram was of no use.
  bool receive(const Datagram& datagram);
  void update(TimePoint now, const SendDatagram& send);

  // The session, or why there is none.
  [[nodiscard]] const std::optional<OrFault<SessionSetup>>& outcome() const noexcept { return outcome_; }

 private:
  void begin_attempt();
  void read_reply(Bytes payload);

  std::vector<std::string> keys_;
  Route heir_;
  Key secret_;
  TimePoint deadline_;
  std::size_t attempts_ = 0;
  std::optional<Noise> noise_;
  Hello hello_;
  TimePoint next_hello_ = TimePoint::min();
  std::optional<OrFault<SessionSetup>> outcome_;
};

}  // namespace tactus
