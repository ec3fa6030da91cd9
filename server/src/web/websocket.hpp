#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "crypto/primitives.hpp"
#include "http/http_message.hpp"

struct wslay_event_context;

namespace tactus {

// The head of the reply that opens a WebSocket. Nothing unless the request asks for one.
[[nodiscard]] std::optional<std::string> accept_websocket(const HttpRequest& request);

// One end of a WebSocket after its handshake, which carries a datagram in each binary message. It owns no socket.
class WebSocket {
 public:
  enum class End : std::uint8_t { closed, too_large, malformed };
  using OnDatagram = std::function<void(Bytes)>;

  // A client's end takes entropy, for its masks. All that is to be sent is appended to `out`, which must outlive it.
  WebSocket(Buffer& out, OnDatagram on_datagram, Entropy client_entropy = {});
  WebSocket(const WebSocket&) = delete;
  WebSocket& operator=(const WebSocket&) = delete;
  ~WebSocket();

  // Returns why it has ended, if it has.
  [[nodiscard]] std::optional<End> receive(Bytes bytes);
  void send(Bytes datagram);
  void close();
  // Of those that have begun to arrive since the last call.
  [[nodiscard]] std::size_t take_frame_count() noexcept { return std::exchange(frame_count_, 0); }

 private:
  struct Callbacks;

  Buffer* out_;
  OnDatagram on_datagram_;
  Entropy entropy_;
  Bytes unread_;
  std::size_t frame_count_ = 0;
  bool is_refused_ = false;  // for a message of text
  wslay_event_context* context_ = nullptr;
};

}  // namespace tactus
