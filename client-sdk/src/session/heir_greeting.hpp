#pragma once

#include "packets/redirect.hpp"
#include "platform/transport.hpp"
#include "session/handshake_client.hpp"

namespace tactus {

// A handshake with the server that a room may move to, made while the client still plays where it is.
class HeirGreeting {
 public:
  // The transport must have that heir open, and outlive it.
  HeirGreeting(const HeirNotice& notice, const SplitToken& ticket, PacketNumber resume_sequence, Transport& transport)
      : word_hash_{notice.word_hash},
        resume_sequence_{resume_sequence},
        transport_{&transport},
        expires_{transport.now() + lifetime},
        handshake_{ticket, {.resume_sequence = resume_sequence}, transport.entropy(), hello_interval} {}

  // False if the datagram was of no use.
  bool receive(Bytes datagram, TimePoint arrival) { return handshake_.receive(datagram, arrival); }
  // The hello, when it is time to send it.
  [[nodiscard]] std::optional<Buffer> update(TimePoint now) {
    return now < expires_ ? handshake_.update(now) : std::nullopt;
  }

  [[nodiscard]] bool is_welcomed() const noexcept {
    return handshake_.outcome() && std::holds_alternative<SessionSetup>(*handshake_.outcome());
  }

  // The handshake, if it is of that hand-over, and its packet numbers are still far above those that were used.
  [[nodiscard]] std::optional<HandshakeClient> take_for(const Redirect& redirect, PacketNumber resume_sequence) {
    const bool is_good = hash_of_word(redirect.word) == word_hash_ && transport_->now() < expires_ &&
                         resume_sequence < resume_sequence_ + resume_sequence_gap / 2 &&
                         (is_welcomed() || !handshake_.outcome());
    return is_good ? std::optional{std::move(handshake_)} : std::nullopt;
  }

 private:
  static constexpr Duration hello_interval = std::chrono::milliseconds{100};
  // Well under the time for which a server remembers a handshake.
  static constexpr Duration lifetime = std::chrono::seconds{6};

  Key word_hash_;
  PacketNumber resume_sequence_;
  Transport* transport_;
  TimePoint expires_;
  HandshakeClient handshake_;
};

}  // namespace tactus
