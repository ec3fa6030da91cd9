#include "quic/quic_front.hpp"

#include "web/crowding.hpp"

namespace tactus {

QuicFront::QuicFront(const WebContext& context, DatagramSocket& socket, bool is_ipv6, Entropy entropy)
    : shared_{context, socket, is_ipv6, std::move(entropy)}, token_secret_{draw<Key>(shared_.entropy)} {}

void QuicFront::receive(const Datagram& datagram, TimePoint now) {
  QuicId id{};
  ngtcp2_version_cid header{};
  const auto& bytes = datagram.bytes;
  if (bytes.empty()) return;
  const int result = ngtcp2_pkt_decode_version_cid(&header, bytes.data(), bytes.size(), id.size());
  if (result == NGTCP2_ERR_VERSION_NEGOTIATION && bytes.size() >= quic_packet_bytes) {
    const std::uint32_t version = NGTCP2_PROTO_VER_V1;
    QuicPacket packet{};
    return send(datagram.route, packet,
                ngtcp2_pkt_write_version_negotiation(packet.data(), packet.size(), 0, header.scid, header.scidlen,
                                                     header.dcid, header.dcidlen, &version, 1));
  }
  if (result != 0) return;
  std::copy_n(header.dcid, std::min(header.dcidlen, id.size()), id.begin());
  const auto known = header.dcidlen == id.size() ? shared_.by_id.find(id) : shared_.by_id.end();
  known != shared_.by_id.end() ? known->second->receive(datagram, now) : greet(datagram, now);
}

void QuicFront::greet(const Datagram& datagram, TimePoint now) {
  ngtcp2_pkt_hd first{};
  if (ngtcp2_accept(&first, datagram.bytes.data(), datagram.bytes.size()) != 0) return;
  const QuicPath path{datagram.route};
  ngtcp2_cid original_id{};
  if (first.token.len == 0 || ngtcp2_crypto_verify_retry_token(
                                  &original_id, first.token.base, first.token.len, token_secret_.data(),
                                  token_secret_.size(), first.version, path.path.remote.addr, path.path.remote.addrlen,
                                  &first.dcid, quic_time(TimePoint{max_web_handshake_time}), quic_time(now)) != 0) {
    return ask_to_retry(first, datagram.route, now);
  }

  const auto& context = shared_.context;
  const auto address = shared_.is_ipv6 ? datagram.route.remote : map_ipv4(datagram.route.remote);
  if (!context.switchboard.may_connect(address, now)) return context.count(WebRefusal::address_limit);
  const auto playing = context.switchboard.counters().by_carrier[Carrier::webtransport].connections;
  if (connections_.size() - playing >= max_pending_web_connections) {
    context.count(WebRefusal::full);
    const auto oldest = first_of_most_crowded(connections_, std::mem_fn(&QuicConnection::pending_address));
    oldest->hang_up(now);
    connections_.erase(oldest);
  }
  connections_.emplace_back(shared_, first, original_id, Datagram{datagram.route, now}).receive(datagram, now);
}

// It costs a join one round trip, and a sender with a forged address gets no more than this small packet.
void QuicFront::ask_to_retry(const ngtcp2_pkt_hd& first, const Route& route, TimePoint now) {
  const QuicPath path{route};
  const auto bytes = draw<QuicId>(shared_.entropy);
  ngtcp2_cid id{};
  ngtcp2_cid_init(&id, bytes.data(), bytes.size());
  std::array<std::uint8_t, NGTCP2_CRYPTO_MAX_RETRY_TOKENLEN> token{};
  const auto token_size = ngtcp2_crypto_generate_retry_token(
      token.data(), token_secret_.data(), token_secret_.size(), first.version, path.path.remote.addr,
      path.path.remote.addrlen, &id, &first.dcid, quic_time(now));
  if (token_size < 0) return;
  QuicPacket packet{};
  send(route, packet,
       ngtcp2_crypto_write_retry(packet.data(), packet.size(), first.version, &first.scid, &id, &first.dcid,
                                 token.data(), static_cast<std::size_t>(token_size)));
}

void QuicFront::send(const Route& route, const QuicPacket& packet, ngtcp2_ssize size) {
  if (size > 0) shared_.socket.send(route, Bytes{packet}.first(static_cast<std::size_t>(size)));
}

void QuicFront::update(TimePoint now) {
  for (auto& connection : connections_) connection.update(now);
  std::erase_if(connections_, std::mem_fn(&QuicConnection::has_ended));
}

void QuicFront::hang_up_all(TimePoint now) {
  for (auto& connection : connections_) connection.hang_up(now);
  connections_.clear();
}

}  // namespace tactus
