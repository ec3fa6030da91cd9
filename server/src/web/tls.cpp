#include "web/tls.hpp"

#include <array>
#include <cerrno>

namespace tactus {

TlsSession::TlsSession(Credentials credentials, unsigned flags, const char* priorities, std::string_view protocol)
    : credentials_{std::move(credentials)} {
  gnutls_session_t session = nullptr;
  check_tls(gnutls_init(&session, GNUTLS_SERVER | GNUTLS_NO_TICKETS | flags));
  session_.reset(session);
  const auto name = datum_of(as_bytes(protocol));
  check_tls(gnutls_priority_set_direct(session, priorities, nullptr));
  check_tls(gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, credentials_.get()));
  check_tls(gnutls_alpn_set_protocols(session, &name, 1, GNUTLS_ALPN_MANDATORY));
}

TlsStream::TlsStream(Credentials credentials, Buffer& out)
    : session_{std::move(credentials), GNUTLS_NONBLOCK, "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2:-RSA", "http/1.1"},
      out_{&out} {
  gnutls_transport_set_ptr(session_.get(), this);
  gnutls_handshake_set_timeout(session_.get(), GNUTLS_INDEFINITE_TIMEOUT);  // its owner has a deadline
  gnutls_transport_set_push_function(session_.get(), [](void* self, const void* bytes, std::size_t size) {
    auto& sealed = *static_cast<TlsStream*>(self)->out_;
    const auto* first = static_cast<const std::uint8_t*>(bytes);
    sealed.insert(sealed.end(), first, first + size);
    return static_cast<ssize_t>(size);
  });
  gnutls_transport_set_pull_function(session_.get(), [](void* self, void* into, std::size_t most) {
    auto& stream = *static_cast<TlsStream*>(self);
    const auto taken = take_front(stream.unread_, {static_cast<std::uint8_t*>(into), most});
    if (taken > 0) return static_cast<ssize_t>(taken);
    gnutls_transport_set_errno(stream.session_.get(), EAGAIN);
    return ssize_t{-1};
  });
}

// GnuTLS also asks to be called again after a record that had nothing for us, so only empty input ends the loops.
bool TlsStream::receive(Bytes sealed, const std::function<void(Bytes)>& on_plain) {
  unread_ = sealed;
  while (!is_open_) {
    const int result = gnutls_handshake(session_.get());
    if (result == GNUTLS_E_AGAIN && unread_.empty()) return true;
    is_open_ = result == GNUTLS_E_SUCCESS;
    if (is_open_ || result == GNUTLS_E_AGAIN) continue;
    gnutls_alert_send_appropriate(session_.get(), result);
    return false;
  }
  for (std::array<std::uint8_t, 4096> plain{};;) {
    const auto size = gnutls_record_recv(session_.get(), plain.data(), plain.size());
    if (size > 0) {
      on_plain(Bytes{plain}.first(static_cast<std::size_t>(size)));
    } else if (size != GNUTLS_E_AGAIN || unread_.empty()) {
      return size == GNUTLS_E_AGAIN;
    }
  }
}

void TlsStream::send(Bytes plain) {
  for (ssize_t sent = 0; !plain.empty() && (sent = gnutls_record_send(session_.get(), plain.data(), plain.size())) > 0;)
    plain = plain.subspan(static_cast<std::size_t>(sent));
}

void TlsStream::close() {
  if (is_open_) gnutls_bye(session_.get(), GNUTLS_SHUT_WR);
}

}  // namespace tactus
