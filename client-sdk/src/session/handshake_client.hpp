#pragma once

#include <optional>
#include <variant>

#include <tactus/client.hpp>

#include "crypto/jwt.hpp"
#include "messages/join.hpp"
#include "packets/handshake.hpp"
#include "transport/connection.hpp"

namespace tactus {

// Throws std::invalid_argument for names that are too long, or too many games.
[[nodiscard]] JoinRequest join_request_for(const ClientOptions& options);

// The client's side of the handshake. Owns no clock or socket.
class HandshakeClient {
 public:
  using Outcome = std::variant<SessionSetup, Ending>;

  // Throws std::invalid_argument for a malformed token or name.
  HandshakeClient(const ClientOptions& options, const Entropy& entropy);
  HandshakeClient(const SplitToken& token, const JoinRequest& request, const Entropy& entropy, Duration hello_interval);

  // False if the datagram was of no use.
  bool receive(Bytes datagram, TimePoint arrival);
  // The hello, when it is time to send it.
  [[nodiscard]] std::optional<Buffer> update(TimePoint now);

  [[nodiscard]] const std::optional<Outcome>& outcome() const noexcept { return outcome_; }
  // With the outcome, if the server gave one.
  [[nodiscard]] const std::optional<SplitToken>& resume_ticket() const noexcept { return resume_ticket_; }
  [[nodiscard]] Epoch epoch() const noexcept { return epoch_; }

 private:
  bool read_welcome(const Welcome& welcome);

  Noise noise_;
  Hello hello_;
  Features offered_;
  Cipher offered_cipher_;
  Epoch epoch_;  // the request's, and then the reply's
  Duration hello_interval_;
  TimePoint next_send_ = TimePoint::min();
  // Anybody on the path can forge a hint, so it stands only if no welcome follows.
  Reason hinted_ = Reason::none;
  int hints_ = 0;
  TimePoint hinted_at_;
  std::optional<Outcome> outcome_;
  std::optional<SplitToken> resume_ticket_;
};

}  // namespace tactus
