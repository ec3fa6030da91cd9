#include "handover/peer_dialer.hpp"

#include "messages/join.hpp"

namespace tactus {

// Each key has an ephemeral of its own, so that a hint says which it is about.
void PeerDialer::begin_attempt() {
  secret_ = sha256({secret_});
  noise_.emplace(make_prologue(peer::token), sign_token(keys_[attempts_++], peer::token));
  hello_ = {.unsigned_token = std::string{peer::token}, .noise = noise_->write_first(secret_, {})};
  next_hello_ = TimePoint::min();
}

bool PeerDialer::receive(const Datagram& datagram) {
  const bool is_from_heir = datagram.route.remote == heir_.remote && datagram.route.port == heir_.port;
  const auto message = is_from_heir && !outcome_ ? decode_handshake(datagram.bytes) : std::nullopt;
  if (!message) return false;
  if (const auto* welcome = std::get_if<Welcome>(&*message)) {
    const auto payload = noise_->read_second(welcome->noise);
    if (payload) read_reply(*payload);
    return payload.has_value();
  }
  if (const auto* retry = std::get_if<Retry>(&*message);
      retry != nullptr && retry->ephemeral == hello_.noise.ephemeral) {
    if (std::exchange(hello_.cookie, retry->cookie) == Cookie{}) next_hello_ = TimePoint::min();
    return true;
  }
  const auto* hint = std::get_if<Hint>(&*message);
  if (hint == nullptr || hint->ephemeral != hello_.noise.ephemeral) return false;
  if (attempts_ < keys_.size()) {
    begin_attempt();
  } else {
    outcome_ = "the heir has another key, or none";
  }
  return true;
}

void PeerDialer::read_reply(Bytes payload) {
  const auto reply = decode_join_reply(payload);
  if (reply && !reply->refusal) {
    outcome_ = SessionSetup{reply->session, noise_->split(), 0, reply->max_datagram_bytes};
  } else if (reply && reply->refusal->reason != Reason::bad_token) {
    outcome_ = "the heir refuses: " + reply->refusal->text;
  } else {
    outcome_ = "the heir is of a release that cannot take this one's rooms";
  }
}

void PeerDialer::update(TimePoint now, const SendDatagram& send) {
  constexpr Duration hello_interval = std::chrono::milliseconds{100};
  if (!outcome_ && now >= deadline_) outcome_ = "the heir has not answered within 3 s";
  if (outcome_ || now < next_hello_) return;
  next_hello_ = now + hello_interval;
  send(heir_, encode_handshake(hello_));
}

}  // namespace tactus
