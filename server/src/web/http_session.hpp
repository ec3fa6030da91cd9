#pragma once

#include "web/web_context.hpp"
#include "web/websocket.hpp"

namespace tactus {

// All that is said on one TCP connection to the gateway: TLS, if there is a certificate; one request; and then its
// reply, or a WebSocket. It owns no socket.
class HttpSession {
 public:
  enum class Stage : std::uint8_t {
    asking,
    downloading,  // its owner is to find the file of `request`, and to `send` the reply
    playing,
    ending,  // once `outgoing` has gone
  };

  // The line is its owner, and the context must outlive it.
  HttpSession(const WebContext& context, WebLine& line, const Route& peer);
  HttpSession(const HttpSession&) = delete;
  HttpSession& operator=(const HttpSession&) = delete;
  ~HttpSession() { unplug(); }

  void receive(Bytes bytes, TimePoint now);
  void send(Bytes plain);
  // Takes the datagrams that wait, unless earlier bytes are still outgoing.
  void fill(TimePoint now);
  void end();

  [[nodiscard]] Stage stage() const noexcept { return stage_; }
  [[nodiscard]] const Route& peer() const noexcept { return peer_; }
  [[nodiscard]] const HttpRequest& request() const noexcept { return *request_; }
  // Its owner takes from the front what it has sent.
  [[nodiscard]] Buffer& outgoing() noexcept { return outgoing_; }

 private:
  void take_plain(Bytes plain);
  void answer(const HttpRequest& request);
  void open_websocket(const HttpRequest& request);
  void reply(const HttpRequest& request, const HttpReply& reply, std::string_view more_headers = {});
  void end_for(WebRefusal refusal);
  void send_frames();
  void unplug();

  const WebContext* context_;
  WebLine* line_;
  Route peer_;
  TimePoint now_;
  Stage stage_ = Stage::asking;
  TokenBucket read_budget_;
  Buffer outgoing_;
  std::optional<TlsStream> tls_;
  std::optional<HttpRequestReader> reader_{0};
  const HttpRequest* request_ = nullptr;
  Buffer frames_;
  std::optional<WebSocket> websocket_;
  std::optional<Switchboard::LineId> id_;
};

}  // namespace tactus
