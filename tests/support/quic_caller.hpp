#pragma once

#include <ngtcp2/ngtcp2_crypto_gnutls.h>

#include "gateway_bench.hpp"
#include "quic/http3.hpp"
#include "quic/quic_front.hpp"

namespace tactus::testing {

// A real QUIC client, on a wire of its own to a QuicFront, in the bench's time. It can also say what no browser would.
class QuicCaller final : private DatagramSocket {
 public:
  explicit QuicCaller(GatewayBench& bench)
      : bench_{&bench}, front_{bench.context, *this, /*is_ipv6=*/false, system_entropy()} {
    static constexpr ngtcp2_callbacks callbacks{.client_initial = ngtcp2_crypto_client_initial_cb,
                                                .recv_crypto_data = ngtcp2_crypto_recv_crypto_data_cb,
                                                .encrypt = ngtcp2_crypto_encrypt_cb,
                                                .decrypt = ngtcp2_crypto_decrypt_cb,
                                                .hp_mask = ngtcp2_crypto_hp_mask_cb,
                                                .recv_stream_data = take_stream_data,
                                                .recv_retry = ngtcp2_crypto_recv_retry_cb,
                                                .rand = draw_bytes,
                                                .get_new_connection_id = draw_id,
                                                .update_key = ngtcp2_crypto_update_key_cb,
                                                .delete_crypto_aead_ctx = ngtcp2_crypto_delete_crypto_aead_ctx_cb,
                                                .delete_crypto_cipher_ctx = ngtcp2_crypto_delete_crypto_cipher_ctx_cb,
                                                .recv_datagram = take_datagram,
                                                .get_path_challenge_data = ngtcp2_crypto_get_path_challenge_data_cb,
                                                .version_negotiation = ngtcp2_crypto_version_negotiation_cb};
    ngtcp2_settings settings;
    ngtcp2_settings_default(&settings);
    settings.initial_ts = quic_time(bench.now);
    ngtcp2_transport_params parameters;
    ngtcp2_transport_params_default(&parameters);
    parameters.initial_max_streams_uni = 3;
    parameters.initial_max_data = parameters.max_datagram_frame_size = parameters.initial_max_stream_data_uni =
        parameters.initial_max_stream_data_bidi_local = 4096;
    const ngtcp2_cid first_id{8, {1}};
    const ngtcp2_cid own_id{NGTCP2_MAX_CIDLEN, {2}};  // the longest, which leaves the least room for a datagram
    ngtcp2_conn* made = nullptr;
    ngtcp2_conn_client_new(&made, &first_id, &own_id, &path_.path, NGTCP2_PROTO_VER_V1, &callbacks, &settings,
                           &parameters, nullptr, this);
    connection_.reset(made);

    gnutls_session_t session = nullptr;
    check_tls(gnutls_init(&session, GNUTLS_CLIENT | GNUTLS_NO_END_OF_EARLY_DATA));
    tls_.reset(session);
    const auto protocol = datum_of(as_bytes("h3"));
    check_tls(ngtcp2_crypto_gnutls_configure_client_session(session));
    check_tls(gnutls_priority_set_direct(session, "%DISABLE_TLS13_COMPAT_MODE:NORMAL:-VERS-ALL:+VERS-TLS1.3", nullptr));
    check_tls(gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, credentials_.get()));
    check_tls(gnutls_alpn_set_protocols(session, &protocol, 1, 0));
    gnutls_session_set_ptr(session, &reference_);
    ngtcp2_conn_set_tls_native_handle(made, session);
  }

  // Passes packets both ways, in rounds of 5 ms.
  void exchange(int rounds = 6) {
    for (; rounds > 0; --rounds) {
      while (write([&](auto... rest) { return ngtcp2_conn_write_pkt_versioned(rest..., time()); })) {
      }
      bench_->now += 5ms;
      static_cast<void>(bench_->switchboard.collect(bench_->now));
      front_.update(bench_->now);
      for (const auto& packet : std::exchange(inbox_, {})) {
        has_ended_ = has_ended_ || ngtcp2_conn_read_pkt(connection_.get(), &path_.path, nullptr, packet.data(),
                                                        packet.size(), time()) != 0;
      }
    }
  }

  // On a new stream.
  void send_stream(Bytes bytes, bool is_bidirectional = true, bool is_last = false) {
    std::int64_t stream = 0;
    const auto open = is_bidirectional ? ngtcp2_conn_open_bidi_stream : ngtcp2_conn_open_uni_stream;
    if (has_ended_ || open(connection_.get(), &stream, nullptr) != 0) return;
    const auto& kept = sent_.emplace_back(bytes.begin(), bytes.end());
    write([&](auto... rest) {
      return ngtcp2_conn_write_stream_versioned(rest..., nullptr, is_last ? NGTCP2_WRITE_STREAM_FLAG_FIN : 0, stream,
                                                kept.data(), kept.size(), time());
    });
  }

  void send_datagram(Buffer bytes) {
    bytes.insert(bytes.begin(), http3::datagram_prefix);
    const ngtcp2_vec whole{bytes.data(), bytes.size()};
    write(
        [&](auto... rest) { return ngtcp2_conn_writev_datagram_versioned(rest..., nullptr, 0, 0, &whole, 1, time()); });
  }

  void send_tls_message(Bytes bytes, ngtcp2_crypto_level level) {
    if (!has_ended_ && !bytes.empty())
      ngtcp2_conn_submit_crypto_data(connection_.get(), level, bytes.data(), bytes.size());
  }
  void send_raw(Bytes packet) { front_.receive({route, bench_->now, packet}, bench_->now); }

  // Returns the status.
  std::string open_session(const std::string& origin = "http://localhost:8080") {
    exchange();
    send_stream(connect_request(origin));
    exchange();
    return std::string{http3::read_request(reply_).value_or(HttpRequest{}).header(":status")};
  }

  [[nodiscard]] static Buffer connect_request(const std::string& origin) {
    Buffer frame{1, 0x40, 0, 0, 0};
    for (const auto& [name, value] : std::map<std::string, std::string>{{":authority", "localhost:8080"},
                                                                        {":method", "CONNECT"},
                                                                        {":path", "/tactus/play"},
                                                                        {":protocol", "webtransport"},
                                                                        {"origin", origin}}) {
      // A literal of QPACK, whose name's length has 3 bits before it goes on in a byte of its own.
      frame.push_back(static_cast<std::uint8_t>(0x20 + std::min<std::size_t>(name.size(), 7)));
      if (name.size() >= 7) frame.push_back(static_cast<std::uint8_t>(name.size() - 7));
      frame.insert(frame.end(), name.begin(), name.end());
      frame.push_back(static_cast<std::uint8_t>(value.size()));
      frame.insert(frame.end(), value.begin(), value.end());
    }
    frame[2] = static_cast<std::uint8_t>(frame.size() - 3);
    return frame;
  }

  [[nodiscard]] bool has_ended() const noexcept { return has_ended_; }
  [[nodiscard]] bool is_forgotten() const noexcept { return front_.is_idle(); }

  Route route{{192, 0, 2, 1}, 4000};
  std::vector<Buffer> received;

 private:
  static void draw_bytes(std::uint8_t* into, std::size_t size, const ngtcp2_rand_ctx*) {
    system_entropy()({into, size});
  }
  static int draw_id(ngtcp2_conn*, ngtcp2_cid* id, std::uint8_t* token, std::size_t size, void*) {
    draw_bytes(std::begin(id->data), id->datalen = size, nullptr);
    draw_bytes(token, NGTCP2_STATELESS_RESET_TOKENLEN, nullptr);
    return 0;
  }
  static int take_stream_data(ngtcp2_conn*, std::uint32_t, std::int64_t stream, std::uint64_t,
                              const std::uint8_t* bytes, std::size_t size, void* self, void*) {
    auto& reply = static_cast<QuicCaller*>(self)->reply_;
    if (stream == http3::session_stream) reply.insert(reply.end(), bytes, bytes + size);
    return 0;
  }
  static int take_datagram(ngtcp2_conn*, std::uint32_t, const std::uint8_t* bytes, std::size_t size, void* self) {
    static_cast<QuicCaller*>(self)->received.emplace_back(bytes + 1, bytes + size);
    return 0;
  }

  [[nodiscard]] ngtcp2_tstamp time() const noexcept { return quic_time(bench_->now); }

  // The call is given the arguments that all of ngtcp2's writers begin with.
  template <class Call>
  bool write(Call call) {
    QuicPacket packet{};
    const auto size =
        has_ended_ ? 0
                   : call(connection_.get(), nullptr, NGTCP2_PKT_INFO_VERSION, nullptr, packet.data(), packet.size());
    if (size > 0) send_raw(Bytes{packet}.first(static_cast<std::size_t>(size)));
    return size > 0;
  }

  std::optional<Datagram> receive() override { return std::nullopt; }
  [[nodiscard]] Bytes upcoming() const noexcept override { return {}; }
  [[nodiscard]] std::size_t receive_capacity() const noexcept override { return 0; }
  void flush() override {}
  void send(const Route& to, Bytes packet) override {
    if (to == route) inbox_.emplace_back(packet.begin(), packet.end());
  }

  GatewayBench* bench_;
  std::vector<Buffer> inbox_;
  QuicFront front_;
  QuicPath path_;
  ngtcp2_crypto_conn_ref reference_{[](ngtcp2_crypto_conn_ref* reference) {
                                      return static_cast<QuicCaller*>(reference->user_data)->connection_.get();
                                    },
                                    this};
  Credentials credentials_ =
      make_tls_handle(gnutls_certificate_allocate_credentials, gnutls_certificate_free_credentials);
  TlsHandle<gnutls_session_t> tls_{nullptr, gnutls_deinit};
  std::unique_ptr<ngtcp2_conn, void (*)(ngtcp2_conn*)> connection_{nullptr, ngtcp2_conn_del};
  std::deque<Buffer> sent_;
  Buffer reply_;
  bool has_ended_ = false;
};

}  // namespace tactus::testing
