#include "session/handshake_client.hpp"

#include <stdexcept>

#include <tactus/token.hpp>

#include "util/text.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr Duration join_hello_interval = 150ms;
constexpr Duration hint_patience = 400ms;
// A hello that was damaged on its way gets a hint too.
constexpr int hints_to_believe = 3;

SplitToken token_of(const ClientOptions& options) {
  // An open server ignores the expiry.
  const auto token =
      options.token.empty()
          ? mint_token(open_key,
                       {.player = options.name, .room = options.room, .expires = {}, .spectator = options.spectate})
          : std::string{trim(options.token)};
  auto split = split_token(token);
  if (const auto* fault = std::get_if<std::string>(&split)) throw std::invalid_argument{*fault};
  return std::get<SplitToken>(std::move(split));
}

}  // namespace

JoinRequest join_request_for(const ClientOptions& options) {
  if (options.game.size() > max_name_bytes || options.game_version.size() > max_name_bytes) {
    throw std::invalid_argument{"the game's name and version hold at most 64 bytes each"};
  }
  JoinRequest request{.game = options.game, .game_version = options.game_version, .features = supported_features()};
  for (const auto& game : options.games) {
    if (game.saves) request.simulates.push_back(game_fingerprint(game));
  }
  if (request.simulates.size() > max_simulated_games)
    throw std::invalid_argument{"a client can simulate at most eight games"};
  return request;
}

HandshakeClient::HandshakeClient(const ClientOptions& options, const Entropy& entropy)
    : HandshakeClient{token_of(options), join_request_for(options), entropy, join_hello_interval} {}

HandshakeClient::HandshakeClient(const SplitToken& token, const JoinRequest& request, const Entropy& entropy,
                                 Duration hello_interval)
    : noise_{make_prologue(token.unsigned_token), token.signature},
      hello_{.unsigned_token = token.unsigned_token, .noise = noise_.write_first(draw<Key>(entropy), encode(request))},
      offered_{request.features},
      offered_cipher_{request.cipher},
      epoch_{request.epoch},
      hello_interval_{hello_interval} {}

bool HandshakeClient::receive(Bytes datagram, TimePoint arrival) {
  const auto message = decode_handshake(datagram);
  if (!message || outcome_) return false;
  if (const auto* welcome = std::get_if<Welcome>(&*message)) return read_welcome(*welcome);

  if (const auto* retry = std::get_if<Retry>(&*message);
      retry != nullptr && retry->ephemeral == hello_.noise.ephemeral) {
    // The answers to repeated hellos bring further cookies. Those can wait for the next hello that is due anyway.
    if (hello_.cookie == Cookie{}) next_send_ = TimePoint::min();
    hello_.cookie = retry->cookie;
    hello_interval_ = join_hello_interval;  // the way is open, so there is nothing to back off from
    return true;
  }
  const auto* hint = std::get_if<Hint>(&*message);
  if (hint == nullptr || hint->ephemeral != hello_.noise.ephemeral) return false;
  if (hint->reason != Reason::wrong_key && hint->reason != Reason::wrong_protocol) return false;
  if (hints_ == 0) hinted_at_ = arrival;
  hints_ = std::min(hints_ + 1, hints_to_believe);
  hinted_ = hint->reason;
  return true;
}

bool HandshakeClient::read_welcome(const Welcome& welcome) {
  const auto payload = noise_.read_second(welcome.noise);
  if (!payload) return false;
  const auto reply = decode_join_reply(*payload);
  if (!reply || !reply->features.without(offered_).empty() ||
      (reply->cipher != offered_cipher_ && reply->cipher != Cipher::chacha20_poly1305)) {
    outcome_ = Ending{Reason::protocol_error};
  } else if (reply->refusal) {
    outcome_ = Ending{reply->refusal->reason, reply->refusal->text};
  } else {
    const bool follows_recovery = epoch_ != no_epoch && reply->epoch != epoch_;
    outcome_ = SessionSetup{reply->session,  noise_.split(),   reply->first_sequence, reply->max_datagram_bytes,
                            reply->features, follows_recovery, reply->cipher};
    epoch_ = reply->epoch;
    resume_ticket_ = reply->resume;
  }
  return true;
}

std::optional<Buffer> HandshakeClient::update(TimePoint now) {
  if (!outcome_ && hints_ == hints_to_believe && now - hinted_at_ >= hint_patience) outcome_ = Ending{hinted_};
  if (outcome_ || now < next_send_) return std::nullopt;
  next_send_ = now + hello_interval_;
  return encode_handshake(hello_);
}

}  // namespace tactus
