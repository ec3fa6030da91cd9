#include "handshake/handshake_server.hpp"

#include "text.hpp"

namespace tactus {
namespace {

constexpr unsigned cookie_time_bits = 48;

// Allows for a backend whose clock is ahead. Expiry gets no such leeway: the backend sets that itself.
constexpr double not_before_leeway_seconds = 60;

// No JWT begins with it.
constexpr char ticket_mark = '~';
constexpr unsigned ticket_thread_shift = 56;

std::optional<Ticket> ticket_in(std::string_view unsigned_token) noexcept {
  return unsigned_token.starts_with(ticket_mark) ? parse_number<Ticket>(unsigned_token.substr(1)) : std::nullopt;
}

}  // namespace

HandshakeServer::HandshakeServer(const Settings& settings, const KeyRing& keys, Entropy entropy, Links links)
    : settings_{&settings},
      keys_{&keys},
      entropy_{std::move(entropy)},
      links_{std::move(links)},
      cookie_secret_{draw<Key>(entropy_)},
      ticket_secret_{draw<Key>(entropy_)},
      cookie_epoch_ms_{draw<std::uint32_t>(entropy_)} {}

Buffer HandshakeServer::receive(const Datagram& datagram, WallTime wall_time) {
  counters_.in.count(datagram.bytes.size());
  auto reply = answer(datagram, wall_time);
  if (!reply.empty()) counters_.out.count(reply.size());
  return reply;
}

Buffer HandshakeServer::answer(const Datagram& datagram, WallTime wall_time) {
  if (session_of(datagram.bytes) != handshake_session) return drop(Drop::unknown_session);
  const auto message = decode_handshake(datagram.bytes);
  const auto* hello = message ? std::get_if<Hello>(&*message) : nullptr;
  if (hello == nullptr) return drop(Drop::malformed);
  if (hello->version != protocol_version) return hint(*hello, Reason::wrong_protocol, datagram.route);

  const auto now_ms = datagram.arrival.time_since_epoch() / std::chrono::milliseconds{1} + cookie_epoch_ms_;
  if (!has_fresh_cookie(*hello, datagram.route, now_ms)) {
    return encode_handshake(Retry{hello->noise.ephemeral, make_cookie(datagram.route, hello->noise.ephemeral, now_ms)});
  }

  const auto id = sha256({hello->noise.ephemeral, hello->noise.sealed, as_bytes(hello->unsigned_token)});
  if (const auto* known = replies_.find(id, datagram.arrival)) return *known;
  auto reply = shake_hands(*hello, datagram.route, wall_time);
  replies_.put(id, reply, datagram.arrival);
  return reply;
}

Buffer HandshakeServer::shake_hands(const Hello& hello, const Route& route, WallTime wall_time) {
  const auto prologue = make_prologue(hello.unsigned_token);
  if (const auto ticket = ticket_in(hello.unsigned_token)) {
    Noise noise{prologue, resume_token(*ticket).signature};
    const auto request = noise.read_first(hello.noise);
    return request ? welcome_back(noise, *ticket, *request, route) : hint(hello, Reason::wrong_key, route);
  }
  const std::vector<std::string> open_keys{std::string{open_key}};
  for (const auto& key : settings_->is_open() ? open_keys : keys_->get()) {
    Noise noise{prologue, sign_token(key, hello.unsigned_token)};
    if (const auto request = noise.read_first(hello.noise)) return welcome(noise, hello, *request, route, wall_time);
  }
  return hint(hello, Reason::wrong_key, route);
}

Buffer HandshakeServer::welcome(const Noise& noise, const Hello& hello, Bytes request, const Route& route,
                                WallTime wall_time) {
  const auto read = read_claims(hello.unsigned_token);
  if (const auto* fault = std::get_if<std::string>(&read)) return refuse(noise, {Reason::bad_token, *fault}, route);
  const auto& claims = std::get<Claims>(read);
  if (const auto refusal = judge(claims, request, wall_time)) return refuse(noise, *refusal, route, claims);
  const auto thread = links_.place(claims);
  if (!thread) return refuse(noise, {Reason::server_full, "its tick threads are stuck"}, route, claims);

  const auto ticket = Ticket{*thread} << ticket_thread_shift | low_bits(draw<Ticket>(entropy_), ticket_thread_shift);
  return admit(noise, {.first_sequence = settings_->first_sequence, .resume = resume_token(ticket)},
               {.route = route, .ticket = ticket, .claims = claims});
}

// Only the tick thread knows whether the seat is still there.
Buffer HandshakeServer::welcome_back(const Noise& noise, Ticket ticket, Bytes request, const Route& route) {
  const auto wanted = decode_join_request(request);
  if (!wanted) return refuse(noise, {Reason::wrong_protocol}, route);
  return admit(noise, {.first_sequence = wanted->resume_sequence}, {.route = route, .ticket = ticket});
}

Buffer HandshakeServer::admit(const Noise& noise, JoinReply reply, Admission admission) {
  const auto thread = static_cast<std::size_t>(admission.ticket >> ticket_thread_shift);
  reply.session = static_cast<SessionId>(socket_of(thread)) << 24U | draw<std::uint32_t>(entropy_) >> 8U;
  reply.max_datagram_bytes = settings_->options.max_datagram_bytes;
  auto accepted = noise;
  auto message = accepted.write_second(draw<Key>(entropy_), encode(reply));
  if (!message) return drop(Drop::malformed);

  admission.session = {reply.session, accepted.split(), reply.first_sequence, reply.max_datagram_bytes};
  if (!links_.hand_over(thread, Admission{admission}))
    return refuse(noise, {Reason::server_full}, admission.route, admission.claims.value_or(Claims{}));
  return encode_handshake(Welcome{std::move(*message)});
}

SplitToken HandshakeServer::resume_token(Ticket ticket) const {
  const auto text = ticket_mark + std::to_string(ticket);
  return {text, hmac_sha256(ticket_secret_, {as_bytes(text)})};
}

std::optional<Goodbye> HandshakeServer::judge(const Claims& claims, Bytes request, WallTime wall_time) const {
  // An open server's tokens are made by its clients, whose clocks and word mean nothing.
  if (!settings_->is_open()) {
    const auto now = to_seconds(wall_time.time_since_epoch());
    const auto& audience = settings_->options.audience;
    if (now >= claims.expires) return Goodbye{Reason::token_expired};
    if (now + not_before_leeway_seconds < claims.not_before)
      return Goodbye{Reason::bad_token, "it is not valid yet (nbf)"};
    // A token that names an audience is good for no other server (RFC 7519, section 4.1.3).
    const bool named = std::ranges::find(claims.audiences, audience) != claims.audiences.end();
    if (!named && !(audience.empty() && claims.audiences.empty())) return Goodbye{Reason::wrong_audience};
  }

  const auto& game = settings_->game;
  const auto wanted = decode_join_request(request);
  if (!wanted) return Goodbye{Reason::wrong_protocol};
  const auto differs = [](const std::string& asked, const std::string& actual) {
    return !asked.empty() && asked != actual;
  };
  if (differs(wanted->game, game.name) || differs(wanted->game_version, game.version)) {
    return Goodbye{Reason::wrong_game, "it runs " + game.name + " " + game.version};
  }

  const auto ours = game_fingerprint(game);
  const auto& theirs = wanted->simulates;
  if (!settings_->is_lockstep() || std::ranges::find(theirs, ours) != theirs.end()) return std::nullopt;
  const bool other_version = std::ranges::any_of(theirs, [&](std::uint64_t one) { return one >> 32U == ours >> 32U; });
  return Goodbye{other_version ? Reason::wrong_game : Reason::needs_game, "it runs " + game.name + " " + game.version};
}

Buffer HandshakeServer::refuse(Noise noise, const Goodbye& refusal, const Route& route, const Claims& claims) {
  auto message = noise.write_second(draw<Key>(entropy_), encode(JoinReply{.refusal = refusal}));
  if (!message) return drop(Drop::malformed);
  count_refusal(refusal, route, claims);
  return encode_handshake(Welcome{std::move(*message)});
}

Buffer HandshakeServer::hint(const Hello& hello, Reason reason, const Route& route) {
  count_refusal({reason}, route, {});
  return encode_handshake(Hint{hello.noise.ephemeral, reason});
}

void HandshakeServer::count_refusal(const Goodbye& refusal, const Route& route, const Claims& claims) {
  ++counters_.refusals[index_of(refusal.reason)];
  links_.note({.kind = VisitNote::Kind::refused,
               .route = route,
               .room = FixedName{claims.room},
               .player = FixedName{claims.subject},
               .reason = refusal.reason,
               .detail = FixedName{refusal.text}});
}

Buffer HandshakeServer::drop(Drop reason) {
  ++counters_.drops[reason];
  return {};
}

// The time of issue, then as much of a MAC as fits.
Cookie HandshakeServer::make_cookie(const Route& route, const Key& ephemeral, std::int64_t issued_ms) const {
  std::array<std::uint8_t, 8> time_and_port{};
  BitWriter fields{time_and_port};
  fields.bits(static_cast<std::uint64_t>(issued_ms), cookie_time_bits);
  fields.bits(route.port, 16);

  Cookie cookie{};
  BitWriter out{cookie};
  out.bits(static_cast<std::uint64_t>(issued_ms), cookie_time_bits);
  out.bytes(hmac_sha256(cookie_secret_, {time_and_port, route.remote, ephemeral}));
  return cookie;
}

bool HandshakeServer::has_fresh_cookie(const Hello& hello, const Route& route, std::int64_t now_ms) const {
  const auto issued_ms = static_cast<std::int64_t>(BitReader{hello.cookie}.bits(cookie_time_bits));
  return std::chrono::milliseconds{now_ms - issued_ms} <=
             std::chrono::floor<std::chrono::milliseconds>(handshake_lifetime) &&
         equal_in_constant_time(hello.cookie, make_cookie(route, hello.noise.ephemeral, issued_ms));
}

}  // namespace tactus
