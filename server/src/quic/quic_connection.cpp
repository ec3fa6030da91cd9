#include "quic/quic_connection.hpp"

#include <ngtcp2/ngtcp2_crypto_gnutls.h>

#include "quic/http3.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// QUIC needs TLS 1.3, without the messages that disguise it as 1.2.
constexpr const char* quic_priorities =
    "%DISABLE_TLS13_COMPAT_MODE:NORMAL:-VERS-ALL:+VERS-TLS1.3:-CIPHER-ALL:+AES-128-GCM:+AES-256-GCM:+CHACHA20-POLY1305";
constexpr int max_packets_per_flush = 64;
constexpr std::uint64_t max_tls_bytes = 16'384;
// No credit is ever added, so this is all that a client can make the server hold. It has nothing more to say.
constexpr std::uint64_t stream_credit_bytes = 2 * HttpRequestReader::max_head_bytes;
constexpr std::uint64_t max_unidirectional_streams = 8;

sockaddr_in6 socket_address(const IpAddress& address, std::uint16_t port, std::uint32_t scope) noexcept {
  return {AF_INET6, port, 0, std::bit_cast<in6_addr>(address), scope};
}

QuicId quic_id_of(const ngtcp2_cid& id) noexcept {
  QuicId bytes{};
  std::copy_n(std::begin(id.data), bytes.size(), bytes.begin());
  return bytes;
}

ngtcp2_transport_params transport_parameters(const Settings& settings) {
  ngtcp2_transport_params parameters;
  ngtcp2_transport_params_default(&parameters);
  parameters.initial_max_streams_bidi = 1;
  parameters.initial_max_streams_uni = max_unidirectional_streams;
  parameters.initial_max_stream_data_bidi_remote = parameters.initial_max_stream_data_uni = stream_credit_bytes;
  parameters.initial_max_data = 4 * stream_credit_bytes;
  parameters.max_datagram_frame_size = UINT16_MAX;
  parameters.max_udp_payload_size = largest_udp_payload_bytes;
  parameters.max_idle_timeout = quic_time(TimePoint{std::max<Duration>(settings.options.client_timeout, 10s)});
  return parameters;
}

}  // namespace

ngtcp2_tstamp quic_time(TimePoint time) noexcept { return static_cast<ngtcp2_tstamp>(time.time_since_epoch() / 1ns); }

QuicPath::QuicPath(const Route& route) noexcept : ngtcp2_path_storage{} {
  const auto local = socket_address(route.local, 0, 0);
  const auto remote = socket_address(route.remote, route.port, route.scope);
  ngtcp2_path_storage_init(this, reinterpret_cast<const sockaddr*>(&local), sizeof local,
                           reinterpret_cast<const sockaddr*>(&remote), sizeof remote, nullptr);
}

Route QuicPath::route() const noexcept {
  sockaddr_in6 local{};
  sockaddr_in6 remote{};
  std::memcpy(&local, path.local.addr, sizeof local);
  std::memcpy(&remote, path.remote.addr, sizeof remote);
  return {.remote = std::bit_cast<IpAddress>(remote.sin6_addr),
          .port = remote.sin6_port,
          .scope = remote.sin6_scope_id,
          .local = std::bit_cast<IpAddress>(local.sin6_addr)};
}

struct QuicConnection::Callbacks {
  static QuicConnection& of(void* self) noexcept { return *static_cast<QuicConnection*>(self); }

  // A client has two things to say in TLS. ngtcp2 would pass on a third, such as a key update, and then abort.
  static int check_tls_message(gnutls_session_t, unsigned type, unsigned, unsigned is_incoming, const gnutls_datum_t*) {
    const bool is_expected = type == GNUTLS_HANDSHAKE_CLIENT_HELLO || type == GNUTLS_HANDSHAKE_FINISHED;
    return is_incoming == 0 || is_expected ? 0 : GNUTLS_E_UNEXPECTED_HANDSHAKE_PACKET;
  }

  static int take_tls_data(ngtcp2_conn* connection, ngtcp2_crypto_level level, std::uint64_t offset,
                           const std::uint8_t* bytes, std::size_t size, void* self) {
    if (level != NGTCP2_CRYPTO_LEVEL_APPLICATION && offset + size <= max_tls_bytes)
      return ngtcp2_crypto_recv_crypto_data_cb(connection, level, offset, bytes, size, self);
    ngtcp2_conn_set_tls_alert(connection, GNUTLS_A_UNEXPECTED_MESSAGE);
    return NGTCP2_ERR_CRYPTO;
  }

  static int take_stream_data(ngtcp2_conn*, std::uint32_t flags, std::int64_t stream, std::uint64_t /*offset*/,
                              const std::uint8_t* bytes, std::size_t size, void* self, void*) try {
    of(self).take_stream_data(stream, {bytes, size}, (flags & NGTCP2_STREAM_DATA_FLAG_FIN) != 0);
    return 0;
  } catch (const std::exception&) {
    return NGTCP2_ERR_CALLBACK_FAILURE;
  }

  static int take_reset(ngtcp2_conn*, std::int64_t stream, std::uint64_t, std::uint64_t, void* self, void*) {
    of(self).is_leaving_ |= stream == http3::session_stream;
    return 0;
  }

  static int take_datagram(ngtcp2_conn*, std::uint32_t, const std::uint8_t* bytes, std::size_t size, void* self) {
    auto& connection = of(self);
    const auto& context = connection.shared_->context;
    if (!connection.id_ || size == 0 || bytes[0] != http3::datagram_prefix) return 0;
    if (size - 1 > largest_datagram_bytes) {
      if (!std::exchange(connection.is_leaving_, true)) context.count(WebRefusal::too_large);
    } else {
      context.switchboard.take_datagram(*connection.id_, {bytes + 1, size - 1}, connection.arrival_);
    }
    return 0;
  }

  static void draw(std::uint8_t* into, std::size_t size, const ngtcp2_rand_ctx* context) {
    of(context->native_handle).shared_->entropy({into, size});
  }

  static int add_id(ngtcp2_conn*, ngtcp2_cid* id, std::uint8_t* reset_token, std::size_t size, void* self) {
    of(self).shared_->entropy({std::begin(id->data), id->datalen = size});
    of(self).shared_->entropy({reset_token, NGTCP2_STATELESS_RESET_TOKENLEN});
    list_id(of(self), *id);
    return 0;
  }

  static void list_id(QuicConnection& connection, const ngtcp2_cid& id) {
    if (connection.shared_->by_id.emplace(quic_id_of(id), &connection).second)
      connection.ids_.push_back(quic_id_of(id));
  }

  static int remove_id(ngtcp2_conn*, const ngtcp2_cid* id, void* self) {
    if (std::erase(of(self).ids_, quic_id_of(*id)) > 0) of(self).shared_->by_id.erase(quic_id_of(*id));
    return 0;
  }

  static constexpr ngtcp2_callbacks all{.recv_client_initial = ngtcp2_crypto_recv_client_initial_cb,
                                        .recv_crypto_data = take_tls_data,
                                        .encrypt = ngtcp2_crypto_encrypt_cb,
                                        .decrypt = ngtcp2_crypto_decrypt_cb,
                                        .hp_mask = ngtcp2_crypto_hp_mask_cb,
                                        .recv_stream_data = take_stream_data,
                                        .rand = draw,
                                        .get_new_connection_id = add_id,
                                        .remove_connection_id = remove_id,
                                        .update_key = ngtcp2_crypto_update_key_cb,
                                        .stream_reset = take_reset,
                                        .delete_crypto_aead_ctx = ngtcp2_crypto_delete_crypto_aead_ctx_cb,
                                        .delete_crypto_cipher_ctx = ngtcp2_crypto_delete_crypto_cipher_ctx_cb,
                                        .recv_datagram = take_datagram,
                                        .get_path_challenge_data = ngtcp2_crypto_get_path_challenge_data_cb,
                                        .version_negotiation = ngtcp2_crypto_version_negotiation_cb};
};

QuicConnection::QuicConnection(Shared& shared, const ngtcp2_pkt_hd& first, const ngtcp2_cid& original_id,
                               const Datagram& datagram)
    : shared_{&shared},
      peer_{shared.is_ipv6 ? datagram.route.remote : map_ipv4(datagram.route.remote), datagram.route.port,
            Carrier::webtransport},
      now_{datagram.arrival},
      open_by_{now_ + max_web_handshake_time},
      reference_{
          [](ngtcp2_crypto_conn_ref* reference) { return Callbacks::of(reference->user_data).connection_.get(); },
          this},
      tls_{shared.context.certificates.current().credentials, GNUTLS_NO_END_OF_EARLY_DATA, quic_priorities, "h3"},
      packet_budget_{2 * shared.context.settings.packets_per_second()} {
  ngtcp2_settings settings;
  ngtcp2_settings_default(&settings);
  settings.initial_ts = quic_time(now_);
  settings.token = first.token;
  settings.rand_ctx.native_handle = this;
  settings.max_tx_udp_payload_size = quic_packet_bytes;
  settings.no_pmtud = 1;

  auto parameters = transport_parameters(shared.context.settings);
  parameters.original_dcid = original_id;
  parameters.retry_scid = first.dcid;
  parameters.retry_scid_present = 1;

  // It goes on with the id that the retry gave, which was the server's own choice.
  const QuicPath path{datagram.route};
  ngtcp2_conn* connection = nullptr;
  const int result = ngtcp2_conn_server_new(&connection, &first.scid, &first.dcid, &path.path, first.version,
                                            &Callbacks::all, &settings, &parameters, nullptr, this);
  connection_.reset(connection);
  if (result != 0 || ngtcp2_crypto_gnutls_configure_server_session(tls_.get()) != 0)
    throw std::runtime_error{"cannot set up a QUIC connection"};
  gnutls_handshake_set_hook_function(tls_.get(), GNUTLS_HANDSHAKE_ANY, GNUTLS_HOOK_PRE, Callbacks::check_tls_message);
  gnutls_session_set_ptr(tls_.get(), &reference_);
  ngtcp2_conn_set_tls_native_handle(connection, tls_.get());
  Callbacks::list_id(*this, first.dcid);
}

QuicConnection::~QuicConnection() {
  close(nullptr);
  for (const auto& id : ids_) shared_->by_id.erase(id);
}

void QuicConnection::receive(const Datagram& datagram, TimePoint now) {
  if (has_ended_ || !packet_budget_.has_token(now)) return;
  packet_budget_.take(now);
  now_ = now;
  arrival_ = datagram.arrival;
  const QuicPath path{datagram.route};
  const int result = ngtcp2_conn_read_pkt(connection_.get(), &path.path, nullptr, datagram.bytes.data(),
                                          datagram.bytes.size(), quic_time(now));
  if (result != 0) return fail(result);
  if (is_leaving_) return hang_up(now);
  if (control_.id < 0 && ngtcp2_conn_open_uni_stream(connection_.get(), &control_.id, nullptr) == 0)
    control_.bytes = http3::control_stream();

  // In play, an acknowledgement waits for the next snapshot or timer, unless it has made room for what is queued.
  expiry_ = ngtcp2_conn_get_expiry(connection_.get());
  if (!id_ || reply_.sent < reply_.bytes.size() || !shared_->context.switchboard.queue_of(*id_, now).empty())
    flush(now);
}

void QuicConnection::take_stream_data(std::int64_t stream, Bytes bytes, bool is_last) {
  if (stream != http3::session_stream) return;
  is_leaving_ |= is_last;
  if (reply_.id >= 0) return;
  request_.insert(request_.end(), bytes.begin(), bytes.end());
  const auto request = http3::read_request(request_);
  if (!request) return;
  request_ = {};
  reply_ = {stream, http3::reply(open_session(*request))};
}

// Returns the status. A connection that is refused ends at its deadline, if the browser has not closed it.
int QuicConnection::open_session(const HttpRequest& request) {
  const auto& context = shared_->context;
  if (request.fault || request.method != "CONNECT" || !request.header("upgrade").starts_with("webtransport") ||
      !request.path().ends_with(web_play_path)) {
    context.count(WebRefusal::malformed);
    return request.fault ? request.fault->status : 404;
  }
  const auto opened = context.open_line(*this, request, peer_, now_);
  if (const auto* refusal = std::get_if<WebRefusal>(&opened)) return reply_for(*refusal).status;
  id_ = std::get<Switchboard::LineId>(opened);
  return 200;
}

void QuicConnection::update(TimePoint now) {
  if (has_ended_) return;
  if (!id_ && now >= open_by_) {
    if (reply_.id < 0) shared_->context.count(WebRefusal::timed_out);
    return hang_up(now);
  }
  if (quic_time(now) < expiry_) return;
  now_ = now;
  const int result = ngtcp2_conn_handle_expiry(connection_.get(), quic_time(now));
  result == 0 ? flush(now) : fail(result);
}

// Nothing is paced here, as a session already keeps to its link's rate.
void QuicConnection::flush(TimePoint now) {
  now_ = now;
  for (int count = 0; count < max_packets_per_flush && !has_ended_; ++count) {
    QuicPath path;
    QuicPacket packet;  // NOLINT(*-member-init): only what is written is read
    const auto size = write_packet(path, packet);
    if (size < 0) return fail(static_cast<int>(size));
    if (size == 0) break;
    shared_->socket.send(path.route(), Bytes{packet}.first(static_cast<std::size_t>(size)));
  }
  expiry_ = ngtcp2_conn_get_expiry(connection_.get());
}

ngtcp2_ssize QuicConnection::write_packet(QuicPath& path, QuicPacket& packet) {
  auto* connection = connection_.get();
  const auto time = quic_time(now_);
  for (auto* stream : {&control_, &reply_}) {
    if (stream->sent == stream->bytes.size()) continue;
    ngtcp2_ssize taken = -1;
    const auto size =
        ngtcp2_conn_write_stream(connection, &path.path, nullptr, packet.data(), packet.size(), &taken, 0, stream->id,
                                 &stream->bytes[stream->sent], stream->bytes.size() - stream->sent, time);
    stream->sent += static_cast<std::size_t>(std::max<ngtcp2_ssize>(taken, 0));
    if (size != NGTCP2_ERR_STREAM_DATA_BLOCKED) return size;
  }

  auto* queue = id_ ? &shared_->context.switchboard.queue_of(*id_, now_) : nullptr;
  if (queue == nullptr || queue->empty())
    return ngtcp2_conn_write_pkt(connection, &path.path, nullptr, packet.data(), packet.size(), time);
  auto prefix = http3::datagram_prefix;
  const std::array parts{ngtcp2_vec{&prefix, 1},
                         ngtcp2_vec{const_cast<std::uint8_t*>(queue->front().data()), queue->front().size()}};
  const std::size_t part_count = queue->front().empty() ? 1 : 2;  // ngtcp2 aborts on a part that is empty
  int is_taken = 0;
  const auto size = ngtcp2_conn_writev_datagram(connection, &path.path, nullptr, packet.data(), packet.size(),
                                                &is_taken, 0, 0, parts.data(), part_count, time);
  if (is_taken != 0) queue->pop();
  return size;
}

void QuicConnection::hang_up(TimePoint now) {
  now_ = now;
  ngtcp2_connection_close_error error{};
  ngtcp2_connection_close_error_set_application_error(&error, http3::no_error, nullptr, 0);
  close(&error);
}

void QuicConnection::fail(int error) {
  if (error == NGTCP2_ERR_DRAINING || error == NGTCP2_ERR_IDLE_CLOSE || error == NGTCP2_ERR_DROP_CONN)
    return close(nullptr);
  shared_->context.count(WebRefusal::malformed);
  ngtcp2_connection_close_error reason{};
  if (error == NGTCP2_ERR_CRYPTO) {
    ngtcp2_connection_close_error_set_transport_error_tls_alert(&reason, ngtcp2_conn_get_tls_alert(connection_.get()),
                                                                nullptr, 0);
  } else {
    ngtcp2_connection_close_error_set_transport_error_liberr(&reason, error, nullptr, 0);
  }
  close(&reason);
}

// Without an error to give, it says nothing.
void QuicConnection::close(const ngtcp2_connection_close_error* error) {
  if (std::exchange(has_ended_, true)) return;
  if (id_) shared_->context.switchboard.unplug(*std::exchange(id_, std::nullopt));
  if (error == nullptr) return;
  QuicPath path;
  QuicPacket packet{};
  const auto size = ngtcp2_conn_write_connection_close(connection_.get(), &path.path, nullptr, packet.data(),
                                                       packet.size(), error, quic_time(now_));
  if (size > 0) shared_->socket.send(path.route(), Bytes{packet}.first(static_cast<std::size_t>(size)));
}

}  // namespace tactus
