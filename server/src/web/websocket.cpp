#include "web/websocket.hpp"

#include <gnutls/crypto.h>
#include <wslay/wslay.h>

#include "transport/packet.hpp"
#include "util/text.hpp"
#include "web/tls.hpp"

namespace tactus {

std::optional<std::string> accept_websocket(const HttpRequest& request) {
  constexpr std::size_t key_letters = 24;
  const auto key = request.header("sec-websocket-key");
  if (request.method != "GET" || lower_case(request.header("upgrade")) != "websocket" ||
      request.header("sec-websocket-version") != "13" || key.size() != key_letters) {
    return std::nullopt;
  }
  const auto salted = std::string{key} + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";  // RFC 6455, section 1.3
  std::array<std::uint8_t, 20> digest{};
  check_tls(gnutls_hash_fast(GNUTLS_DIG_SHA1, salted.data(), salted.size(), digest.data()));
  const auto plain = datum_of(digest);
  const auto answer = take_datum([&](auto* encoded) { return gnutls_base64_encode2(&plain, encoded); });
  return "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: " +
         answer + "\r\n\r\n";
}

struct WebSocket::Callbacks {
  static WebSocket& of(void* self) noexcept { return *static_cast<WebSocket*>(self); }

  static ssize_t read(wslay_event_context* context, std::uint8_t* into, std::size_t most, int /*flags*/, void* self) {
    const auto taken = take_front(of(self).unread_, {into, most});
    if (taken > 0) return static_cast<ssize_t>(taken);
    wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
    return -1;
  }

  static ssize_t write(wslay_event_context*, const std::uint8_t* bytes, std::size_t size, int /*flags*/, void* self) {
    of(self).out_->insert(of(self).out_->end(), bytes, bytes + size);
    return static_cast<ssize_t>(size);
  }

  static int draw_mask(wslay_event_context*, std::uint8_t* into, std::size_t size, void* self) {
    of(self).entropy_({into, size});
    return 0;
  }

  static void count_frame(wslay_event_context*, const wslay_event_on_frame_recv_start_arg*, void* self) {
    ++of(self).frame_count_;
  }

  static void take_message(wslay_event_context* context, const wslay_event_on_msg_recv_arg* message, void* self) {
    if (message->opcode == WSLAY_BINARY_FRAME) of(self).on_datagram_({message->msg, message->msg_length});
    if (message->opcode != WSLAY_TEXT_FRAME) return;
    of(self).is_refused_ = true;
    wslay_event_queue_close(context, WSLAY_CODE_UNSUPPORTED_DATA, nullptr, 0);
    wslay_event_shutdown_read(context);
  }
};

WebSocket::WebSocket(Buffer& out, OnDatagram on_datagram, Entropy client_entropy)
    : out_{&out}, on_datagram_{std::move(on_datagram)}, entropy_{std::move(client_entropy)} {
  static constexpr wslay_event_callbacks callbacks{.recv_callback = Callbacks::read,
                                                   .send_callback = Callbacks::write,
                                                   .genmask_callback = Callbacks::draw_mask,
                                                   .on_frame_recv_start_callback = Callbacks::count_frame,
                                                   .on_msg_recv_callback = Callbacks::take_message};
  const auto open = entropy_ ? wslay_event_context_client_init : wslay_event_context_server_init;
  if (open(&context_, &callbacks, this) != 0) throw std::bad_alloc{};
  wslay_event_config_set_max_recv_msg_length(context_, largest_datagram_bytes);
}

WebSocket::~WebSocket() { wslay_event_context_free(context_); }

std::optional<WebSocket::End> WebSocket::receive(Bytes bytes) {
  unread_ = bytes;
  const bool has_failed = wslay_event_recv(context_) != 0 || wslay_event_send(context_) != 0;
  if (!has_failed && wslay_event_want_read(context_) != 0) return std::nullopt;
  if (wslay_event_get_status_code_sent(context_) == WSLAY_CODE_MESSAGE_TOO_BIG) return End::too_large;
  return has_failed || is_refused_ || wslay_event_get_close_received(context_) == 0 ? End::malformed : End::closed;
}

void WebSocket::send(Bytes datagram) {
  const wslay_event_msg message{WSLAY_BINARY_FRAME, datagram.data(), datagram.size()};
  wslay_event_queue_msg(context_, &message);
  wslay_event_send(context_);
}

void WebSocket::close() {
  wslay_event_queue_close(context_, WSLAY_CODE_GOING_AWAY, nullptr, 0);
  wslay_event_send(context_);
}

}  // namespace tactus
