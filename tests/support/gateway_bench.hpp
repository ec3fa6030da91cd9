#pragma once

#include "script.hpp"
#include "web/http_session.hpp"

namespace tactus::testing {

inline const std::string websocket_request =
    "GET /tactus/play HTTP/1.1\r\nHost: localhost:8080\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n";

// A gateway's logic, with no socket and no thread. A test stands in for the handshake thread and two tick threads.
struct GatewayBench {
  // One TCP connection, with a browser's WebSocket at its other end.
  struct Caller final : WebLine {
    explicit Caller(GatewayBench& of_bench, std::string_view address = "192.0.2.1")
        : bench{&of_bench}, session{of_bench.context, *this, {*parse_ip_address(address), 4000, Carrier::websocket}} {}

    void flush(TimePoint time) override { session.fill(time); }
    void hang_up(TimePoint /*now*/) override { session.end(); }

    // Returns the reply.
    std::string ask(const std::string& head) {
      session.receive(as_bytes(head + "\r\n"), bench->now);
      return std::string{as_text(std::exchange(session.outgoing(), {}))};
    }
    void send(Bytes datagram) {
      websocket.send(datagram);
      session.receive(std::exchange(framed, {}), bench->now);
    }
    void read() {
      for (; !session.outgoing().empty(); flush(bench->now))
        static_cast<void>(websocket.receive(std::exchange(session.outgoing(), {})));
    }

    GatewayBench* bench;
    HttpSession session;
    Buffer framed;
    std::vector<Buffer> received;
    WebSocket websocket{framed, [this](Bytes bytes) { received.emplace_back(bytes.begin(), bytes.end()); },
                        [](MutableBytes mask) { std::ranges::fill(mask, 0x5a); }};
  };

  explicit GatewayBench(ServerOptions options = {}) : settings{script.type(), with_gateway(std::move(options))} {
    while (channels.size() < 3) channels.emplace_back([this] { ++wakes; }, [] {});
  }

  static ServerOptions with_gateway(ServerOptions options) {
    options.threads = 2;
    options.web.listen = "127.0.0.1:8080";
    return options;
  }
  // Making them takes some milliseconds.
  static const Certificates& own_certificates() {
    static const Certificates made{{}, std::chrono::system_clock::now()};
    return made;
  }

  Script script;
  Settings settings;
  TimePoint now;
  int wakes = 0;
  std::deque<GatewayChannel> channels;
  LaneTable lanes{2, 10};
  Switchboard switchboard{settings, lanes, channels, settings.options.web.max_connections};
  WebPolicy policy{settings, /*is_on_loopback=*/true};
  WebContext context{settings, policy, own_certificates(), switchboard};
};

}  // namespace tactus::testing
