#include "messages/join.hpp"

#include <algorithm>

#include "messages/protobuf.hpp"
#include "sim/simulation.hpp"

namespace tactus {
namespace {

Cipher cipher_numbered(std::uint32_t number) noexcept {
  return number == static_cast<std::uint32_t>(Cipher::aes256_gcm) ? Cipher::aes256_gcm : Cipher::chacha20_poly1305;
}

}  // namespace

std::uint64_t game_fingerprint(const GameType& game) noexcept {
  return hash_bytes(as_bytes(game.name)) << 32U | low_bits(hash_bytes(as_bytes(game.version)), 32);
}

Buffer encode(const JoinRequest& request) {
  wire::JoinRequest out;
  out.set_game(request.game);
  out.set_game_version(request.game_version);
  for (const auto game : request.simulates) out.add_simulates(game);
  out.set_resume_sequence(static_cast<std::uint64_t>(request.resume_sequence));
  out.set_features(request.features.bits);
  out.set_epoch(request.epoch);
  out.set_probe(request.is_probe);
  out.set_cipher(static_cast<std::uint32_t>(request.cipher));
  if (request.commit_word) out.set_commit_word(std::string{as_text(*request.commit_word)});
  return serialise(out);
}

std::optional<JoinRequest> decode_join_request(Bytes bytes) {
  wire::JoinRequest in;
  if (!parse(in, bytes) || in.resume_sequence() >= max_start) return std::nullopt;
  JoinRequest request{in.game(),
                      in.game_version(),
                      {in.simulates().begin(), in.simulates().end()},
                      static_cast<std::int64_t>(in.resume_sequence()),
                      {in.features()},
                      in.epoch(),
                      in.probe()};
  request.cipher = cipher_numbered(in.cipher());
  if (in.commit_word().size() == sizeof(Key))
    std::ranges::copy(as_bytes(in.commit_word()), request.commit_word.emplace().begin());
  return request;
}

Buffer encode(const JoinReply& reply) {
  wire::JoinReply out;
  if (reply.refusal) {
    to_wire(*reply.refusal, *out.mutable_refusal());
  } else {
    out.set_session(reply.session);
    out.set_first_sequence(static_cast<std::uint64_t>(reply.first_sequence));
    out.set_max_datagram_bytes(static_cast<std::uint32_t>(reply.max_datagram_bytes));
    out.set_features(reply.features.bits);
    out.set_epoch(reply.epoch);
    out.set_cipher(static_cast<std::uint32_t>(reply.cipher));
  }
  if (reply.resume) {
    out.set_resume_ticket(reply.resume->unsigned_token);
    out.set_resume_secret(std::string{as_text(reply.resume->signature)});
  }
  return serialise(out);
}

std::optional<JoinReply> decode_join_reply(Bytes bytes) {
  wire::JoinReply in;
  if (!parse(in, bytes)) return std::nullopt;
  if (in.has_refusal()) return JoinReply{.refusal = from_wire(in.refusal())};
  if (in.session() == handshake_session || in.first_sequence() >= max_start ||
      in.max_datagram_bytes() < smallest_datagram_limit_bytes || in.max_datagram_bytes() > largest_datagram_bytes) {
    return std::nullopt;
  }
  JoinReply reply{in.session(), static_cast<std::int64_t>(in.first_sequence()), in.max_datagram_bytes()};
  reply.features = {in.features()};
  reply.epoch = in.epoch();
  reply.cipher = cipher_numbered(in.cipher());
  if (in.resume_ticket().empty()) return reply;
  if (in.resume_ticket().size() > max_name_bytes || in.resume_secret().size() != sizeof(Key)) return std::nullopt;
  std::ranges::copy(as_bytes(in.resume_secret()),
                    reply.resume.emplace(SplitToken{in.resume_ticket()}).signature.begin());
  return reply;
}

}  // namespace tactus
