#include "handshake/handshake_server.hpp"

namespace tactus {
namespace {

constexpr unsigned cookie_time_bits = 48;

}  // namespace

HandshakeServer::HandshakeServer(const Settings& settings, const KeyRing& keys, RoomPlacement& placement,
                                 Entropy entropy, Links links)
    : settings_{&settings},
      keys_{&keys},
      placement_{&placement},
      entropy_{std::move(entropy)},
      links_{std::move(links)},
      cookie_secret_{draw<Key>(entropy_)},
      tickets_{draw<Key>(entropy_)},
      cookie_epoch_ms_{draw<std::uint32_t>(entropy_)},
      session_serial_{draw<std::uint16_t>(entropy_)},
      epoch_{settings.recovers() ? draw<Epoch>(entropy_) | 1U : no_epoch} {}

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
  auto reply = shake_hands(*hello, datagram, wall_time);
  if (!std::exchange(answers_later_, false)) replies_.put(id, reply, datagram.arrival);
  return reply;
}

Buffer HandshakeServer::shake_hands(const Hello& hello, const Datagram& datagram, WallTime wall_time) {
  const auto prologue = make_prologue(hello.unsigned_token);
  if (const auto ticket = TicketOffice::ticket_in(hello.unsigned_token)) {
    for (const auto& secret : tickets_.secrets_of(*ticket, datagram.arrival).secrets) {
      Noise noise{prologue, secret};
      if (const auto request = noise.read_first(hello.noise)) return welcome_back(noise, *ticket, *request, datagram);
    }
    return hint(hello, Reason::wrong_key, datagram.route);
  }
  for (const auto& key : keys_->get_or_open()) {
    Noise noise{prologue, sign_token(key, hello.unsigned_token)};
    const auto request = noise.read_first(hello.noise);
    if (request && hello.unsigned_token == peer::token) return welcome_giver(noise, datagram);
    if (request) return welcome(noise, hello, *request, datagram, wall_time);
  }
  return hint(hello, Reason::wrong_key, datagram.route);
}

Buffer HandshakeServer::welcome(const Noise& noise, const Hello& hello, Bytes request, const Datagram& datagram,
                                WallTime wall_time) {
  const auto& route = datagram.route;
  const auto read = read_claims(hello.unsigned_token);
  if (const auto* fault = std::get_if<std::string>(&read)) return refuse(noise, {Reason::bad_token, *fault}, route);
  const auto& claims = std::get<Claims>(read);
  const auto first_audience = placement_->first_audience_for(claims);
  if (const auto refusal = check_claims(*settings_, claims, wall_time, first_audience))
    return refuse(noise, *refusal, route, claims);
  if (route.has_foreign_origin && !first_audience)
    return refuse(noise, {Reason::wrong_audience, "this page may join only rooms that were handed over"}, route,
                  claims);
  const auto wanted = decode_join_request(request);
  if (!wanted) return refuse(noise, {Reason::wrong_protocol}, route, claims);
  if (const auto refusal = check_request(*settings_, *wanted)) return refuse(noise, *refusal, route, claims);
  warn_of_odd_expiry(claims, datagram);

  const auto ticket = draw<Ticket>(entropy_);
  const auto destination = placement_->place(claims, ticket, datagram.arrival);
  if (const auto* refusal = std::get_if<Goodbye>(&destination)) return refuse(noise, *refusal, route, claims);
  return admit(noise,
               {.first_sequence = settings_->first_sequence,
                .resume = tickets_.token_for(ticket),
                .features = wanted->features.shared_with(supported_features()),
                .cipher = wanted->cipher},
               std::get<RoomAssignment>(destination).lane,
               {.route = route, .ticket = ticket, .claims = claims, .destination = destination});
}

// Only the tick thread knows whether the seat is still there.
Buffer HandshakeServer::welcome_back(const Noise& noise, Ticket ticket, Bytes request, const Datagram& datagram) {
  const auto wanted = decode_join_request(request);
  if (!wanted) return refuse(noise, {Reason::wrong_protocol}, datagram.route);
  if (wanted->commit_word) links_.take_word(*wanted->commit_word, datagram.arrival);
  JoinReply reply{.first_sequence = wanted->resume_sequence, .cipher = wanted->cipher};
  if (settings_->options.accept_rooms) reply.resume = tickets_.token_for(ticket);
  Admission admission{.route = datagram.route, .ticket = ticket};
  const auto lane = placement_->registry().lane_of(ticket, datagram.arrival);
  if (wanted->epoch != no_epoch && wanted->epoch != epoch_) {
    answers_later_ = !lane && placement_->is_recovering();
    if (answers_later_) return {};
    if (const auto refusal = check_request(*settings_, *wanted)) return refuse(noise, *refusal, datagram.route);
    reply.features = wanted->features.shared_with(supported_features());
    admission.session.follows_recovery = true;
  } else if (wanted->is_probe) {
    return {};
  }
  // If nothing is known of the ticket, any thread can say so.
  return admit(noise, reply, lane.value_or(1), admission);
}

// Its session is in lane 0, so its packets come to this thread too.
Buffer HandshakeServer::welcome_giver(Noise noise, const Datagram& datagram) {
  if (!settings_->options.accept_rooms)
    return refuse(noise, {Reason::wrong_protocol, "it does not accept rooms"}, datagram.route);
  const JoinReply reply{.session = session_id(0, session_serial_++ % UINT16_MAX + 1),
                        .max_datagram_bytes = settings_->options.max_datagram_bytes};
  auto message = noise.write_second(draw<Key>(entropy_), encode(reply));
  if (!message) return drop(Drop::malformed);
  links_.expect_giver({reply.session, noise.split(), 0, reply.max_datagram_bytes}, datagram);
  return encode_handshake(Welcome{std::move(*message)});
}

Buffer HandshakeServer::admit(const Noise& noise, JoinReply reply, Lane lane, Admission admission) {
  reply.session = session_id(lane, session_serial_++);
  reply.max_datagram_bytes = settings_->options.max_datagram_bytes;
  reply.epoch = epoch_;
  if (reply.cipher != settings_->cipher) reply.cipher = Cipher::chacha20_poly1305;
  auto accepted = noise;
  auto message = accepted.write_second(draw<Key>(entropy_), encode(reply));
  if (message) {
    admission.session = {reply.session,        accepted.split(),
                         reply.first_sequence, reply.max_datagram_bytes,
                         reply.features,       admission.session.follows_recovery,
                         reply.cipher};
    if (links_.admit(placement_->thread_of(reply.session), Admission{admission}))
      return encode_handshake(Welcome{std::move(*message)});
  }

  if (admission.claims) placement_->cancel(admission.ticket);
  if (!message) return drop(Drop::malformed);
  return refuse(noise, {Reason::server_full}, admission.route, admission.claims.value_or(Claims{}));
}

void HandshakeServer::follow(std::size_t thread, PlacementEvent event, TimePoint now) {
  auto again = placement_->follow(thread, std::move(event), now);
  if (!again) return;
  const auto ticket = again->ticket;
  const auto next_thread = placement_->thread_of(again->session.id);
  if (!links_.admit(next_thread, std::move(*again))) placement_->cancel(ticket);
}

// A backend that does this does it with every token.
void HandshakeServer::warn_of_odd_expiry(const Claims& claims, const Datagram& datagram) {
  if (settings_->is_open() || !seems_to_be_in_milliseconds(claims.expires) || datagram.arrival < next_expiry_warning_)
    return;
  next_expiry_warning_ = datagram.arrival + std::chrono::minutes{1};
  links_.note({.kind = VisitNote::Kind::expiry_in_milliseconds,
               .route = datagram.route,
               .room = FixedName{claims.room},
               .player = FixedName{claims.subject}});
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
