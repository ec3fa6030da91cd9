#pragma once

#include "platform/transport.hpp"
#include "session/handshake_client.hpp"

namespace tactus {

// Gets a session a new connection: one handshake after another, each longer and quieter than the last, until its owner
// hears from the server or gives up. Each tries all of the server's addresses, as the client may now be on
// another network. A probe does the same beside a connection that may still be alive, and is answered only by a server
// that has restarted.
class Resumer {
 public:
  // No packet of the session, either way, has a number near or above the request's. The transport must outlive it.
  Resumer(SplitToken ticket, JoinRequest request, Transport& transport)
      : ticket_{std::move(ticket)},
        request_{std::move(request)},
        transport_{&transport},
        entropy_{transport.entropy()} {}

  // Before anything else: a handshake that is under way or done counts as the first attempt, until that time.
  void begin_with(HandshakeClient attempt, TimePoint until) {
    attempt_ = std::move(attempt);
    next_attempt_ = until;
  }
  // For later attempts, once an heir has given its own ticket and epoch. The request's sequence is not used.
  void go_on_with(SplitToken ticket, JoinRequest request) {
    request.resume_sequence = request_.resume_sequence;
    ticket_ = std::move(ticket);
    request_ = std::move(request);
  }

  // Only while there is no `connection`. False if the datagram was of no use.
  bool receive(Bytes datagram, TimePoint arrival);
  // The hello, when it is time to send it.
  [[nodiscard]] std::optional<Buffer> update(TimePoint now);

  // Of the present attempt; null until it is welcomed.
  [[nodiscard]] const SessionSetup* connection() const noexcept { return outcome<SessionSetup>(); }
  // Of that connection.
  [[nodiscard]] Epoch epoch() const noexcept { return attempt_ ? attempt_->epoch() : request_.epoch; }
  // That its welcome gave, or else the one that it was made with.
  [[nodiscard]] SplitToken ticket() const { return attempt_ ? attempt_->resume_ticket().value_or(ticket_) : ticket_; }
  // Why it is no use to go on, if it is not.
  [[nodiscard]] std::optional<Ending> ending() const;
  [[nodiscard]] bool is_probe() const noexcept { return request_.is_probe; }
  // Above the numbers of all its attempts.
  [[nodiscard]] PacketNumber next_sequence() const noexcept { return request_.resume_sequence; }

 private:
  // Hints may be forged, and giving up here costs a seat.
  static constexpr int attempts_to_believe = 2;

  [[nodiscard]] bool is_hinted() const noexcept;
  template <class Kind>
  [[nodiscard]] const Kind* outcome() const noexcept {
    return attempt_ && attempt_->outcome() ? std::get_if<Kind>(&*attempt_->outcome()) : nullptr;
  }

  SplitToken ticket_;
  JoinRequest request_;
  Transport* transport_;
  Entropy entropy_;
  std::optional<HandshakeClient> attempt_;
  std::size_t attempts_ = 0;
  int hinted_attempts_ = 0;
  TimePoint next_attempt_ = TimePoint::min();
};

}  // namespace tactus
