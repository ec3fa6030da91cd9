#pragma once

#include <gnutls/gnutls.h>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "util/bytes.hpp"

// Thin wrappers of GnuTLS.
namespace tactus {

// Throws std::runtime_error for a result that is an error.
inline void check_tls(int result) {
  if (result < 0) throw std::runtime_error{gnutls_strerror(result)};
}

[[nodiscard]] inline gnutls_datum_t datum_of(Bytes bytes) noexcept {
  return {const_cast<std::uint8_t*>(bytes.data()), static_cast<unsigned>(bytes.size())};
}

// For a call that allocates its result.
template <class Call>
[[nodiscard]] std::string take_datum(Call call) {
  gnutls_datum_t datum{};
  check_tls(call(&datum));
  const std::unique_ptr<void, void (*)(void*)> owned{datum.data, gnutls_free};
  return std::string{as_text({datum.data, datum.size})};
}

template <class Handle>
using TlsHandle = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

template <class Handle>
[[nodiscard]] TlsHandle<Handle> make_tls_handle(int (*open)(Handle*), void (*close)(Handle)) {
  Handle handle = nullptr;
  check_tls(open(&handle));
  return {handle, close};
}

// A certificate chain with its key. Sessions share it, so it can be replaced while they run.
using Credentials = std::shared_ptr<gnutls_certificate_credentials_st>;

// A server's side of one TLS session, before it is given a way to its client.
class TlsSession {
 public:
  // Throws std::runtime_error.
  TlsSession(Credentials credentials, unsigned flags, const char* priorities, std::string_view protocol);

  [[nodiscard]] gnutls_session_t get() const noexcept { return session_.get(); }

 private:
  Credentials credentials_;
  TlsHandle<gnutls_session_t> session_{nullptr, gnutls_deinit};
};

// The same over a stream of bytes. It owns no socket.
class TlsStream {
 public:
  // All that is to be sent is appended to `out`, which must outlive it.
  TlsStream(Credentials credentials, Buffer& out);
  TlsStream(const TlsStream&) = delete;
  TlsStream& operator=(const TlsStream&) = delete;
  ~TlsStream() = default;

  // False once the stream has ended or failed.
  [[nodiscard]] bool receive(Bytes sealed, const std::function<void(Bytes)>& on_plain);
  // Only after some plain bytes have come.
  void send(Bytes plain);
  void close();

 private:
  TlsSession session_;
  Buffer* out_;
  Bytes unread_;
  bool is_open_ = false;
};

}  // namespace tactus
