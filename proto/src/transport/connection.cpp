#include "transport/connection.hpp"

namespace tactus {
namespace {

// The session id and the truncated packet number, in clear and authenticated.
constexpr std::size_t header_bytes = 6;

}  // namespace

BitWriter Connection::begin(DatagramBuffer& buffer, TimePoint now) const noexcept {
  assert(sent_.has_room());
  BitWriter out{MutableBytes{buffer}.first(setup_.max_datagram_bytes - tag_bytes)};
  out.bits(setup_.id, 32);
  out.bits(static_cast<std::uint64_t>(sent_.next()), 16);
  received_.write(out, now);
  return out;
}

Bytes Connection::seal(DatagramBuffer& buffer, BitWriter& body, TimePoint now) {
  const auto plain = body.finish();
  const auto datagram = MutableBytes{buffer}.first(plain.size() + tag_bytes);
  encrypt(setup_.cipher, setup_.keys.send, static_cast<std::uint64_t>(sent_.next()), plain.first(header_bytes),
          plain.subspan(header_bytes), datagram.subspan(header_bytes));
  sent_.record(now, datagram.size(), received_);
  congestion_.on_sent(datagram.size(), now);
  return datagram;
}

std::variant<Incoming, Drop> Connection::open(Bytes datagram, DatagramBuffer& buffer, TimePoint arrival) {
  if (datagram.size() <= header_bytes + tag_bytes || datagram.size() > buffer.size()) return Drop::malformed;
  BitReader header{datagram};
  if (header.bits(32) != setup_.id) return Drop::unknown_session;
  const auto number = expand(header.bits(16), 16, received_.newest() + 1);

  const auto sealed = header.rest();
  const auto plain = MutableBytes{buffer}.first(sealed.size() - tag_bytes);
  if (!decrypt(setup_.cipher, setup_.keys.receive, static_cast<std::uint64_t>(number), datagram.first(header_bytes),
               sealed, plain)) {
    return Drop::unauthenticated;
  }
  if (!received_.is_fresh(number)) return Drop::replayed;

  Incoming incoming{.number = number, .newest = number > received_.newest(), .body = BitReader{plain}};
  sent_.read(incoming.body, arrival, received_);
  return incoming;
}

}  // namespace tactus
