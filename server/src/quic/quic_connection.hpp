#pragma once

#include <ngtcp2/ngtcp2.h>
#include <ngtcp2/ngtcp2_crypto.h>

#include "crypto/primitives.hpp"
#include "host/datagram_socket.hpp"
#include "web/web_context.hpp"

namespace tactus {

// The least that QUIC allows a path, so that no path needs probing.
inline constexpr std::size_t quic_packet_bytes = 1200;
using QuicPacket = std::array<std::uint8_t, quic_packet_bytes>;
using QuicId = std::array<std::uint8_t, 16>;

[[nodiscard]] ngtcp2_tstamp quic_time(TimePoint time) noexcept;

// A route as ngtcp2 takes it. That only compares addresses, so all are given as IPv6.
struct QuicPath : ngtcp2_path_storage {
  explicit QuicPath(const Route& route = {}) noexcept;
  QuicPath(const QuicPath&) = delete;
  QuicPath& operator=(const QuicPath&) = delete;
  ~QuicPath() = default;

  [[nodiscard]] Route route() const noexcept;
};

// A browser's QUIC connection, with the one WebTransport session that it may open. It owns no clock or socket.
class QuicConnection final : public WebLine {
 public:
  struct Shared {
    const WebContext& context;
    DatagramSocket& socket;
    bool is_ipv6;
    Entropy entropy;
    std::map<QuicId, QuicConnection*> by_id{};
  };

  // For a first packet whose token has proved its address, and names the id that it first tried. Throws
  // std::runtime_error.
  QuicConnection(Shared& shared, const ngtcp2_pkt_hd& first, const ngtcp2_cid& original_id, const Datagram& datagram);
  QuicConnection(const QuicConnection&) = delete;
  QuicConnection& operator=(const QuicConnection&) = delete;
  ~QuicConnection() override;

  void receive(const Datagram& datagram, TimePoint now);
  // Runs its timers. Call it every few milliseconds.
  void update(TimePoint now);
  void flush(TimePoint now) override;
  void hang_up(TimePoint now) override;

  // Nothing once it has a session.
  [[nodiscard]] std::optional<IpAddress> pending_address() const noexcept {
    return id_ ? std::nullopt : std::optional{peer_.remote};
  }
  [[nodiscard]] bool has_ended() const noexcept { return has_ended_; }

 private:
  struct Callbacks;
  // Its bytes stay, as ngtcp2 may have to send them again.
  struct OutgoingStream {
    std::int64_t id = -1;
    Buffer bytes{};
    std::size_t sent = 0;
  };

  void take_stream_data(std::int64_t stream, Bytes bytes, bool is_last);
  [[nodiscard]] int open_session(const HttpRequest& request);
  // The result of ngtcp2's call: the size of a packet, 0 for none, or an error.
  [[nodiscard]] ngtcp2_ssize write_packet(QuicPath& path, QuicPacket& packet);
  void fail(int error);
  void close(const ngtcp2_connection_close_error* error);

  Shared* shared_;
  Route peer_;
  TimePoint now_;
  TimePoint arrival_;
  TimePoint open_by_;
  ngtcp2_tstamp expiry_ = 0;
  ngtcp2_crypto_conn_ref reference_{};
  TlsSession tls_;
  std::unique_ptr<ngtcp2_conn, void (*)(ngtcp2_conn*)> connection_{nullptr, ngtcp2_conn_del};
  std::vector<QuicId> ids_;
  TokenBucket packet_budget_;
  Buffer request_;
  OutgoingStream control_;
  OutgoingStream reply_;
  std::optional<Switchboard::LineId> id_;
  bool is_leaving_ = false;
  bool has_ended_ = false;
};

}  // namespace tactus
