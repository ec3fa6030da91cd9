#include "quic/http3.hpp"
#include "quic_caller.hpp"
#include "tape.hpp"
#include "target.hpp"

namespace tactus::fuzz {
namespace {

using testing::GatewayBench;

// Each chunk is one read of a TCP connection, from a proxy.
void run_web_connection(Bytes input) {
  static GatewayBench bench{{.keys = {testing::test_key}, .accept_rooms = true, .web = {.proxies = {"192.0.2.0/24"}}}};
  {
    GatewayBench::Caller caller{bench};
    for (Tape tape{input}; tape.has_more();) caller.session.receive(tape.chunk(), bench.now);
    require(caller.session.outgoing().size() < 1024 + input.size(), "a caller is sent little more than it has sent");
  }
  for (auto& channel : bench.channels) {
    while (const auto datagram = channel.to_thread.pop())
      require(datagram->route.is_web() && datagram->bytes.size() <= input.size(), "a datagram is what was sent");
  }
  require(bench.switchboard.counters().by_carrier[Carrier::websocket].connections == 0, "no line stays plugged in");
}

std::vector<Buffer> web_connection_seeds() {
  Buffer frames;
  WebSocket client{frames, [](Bytes) {}, [](MutableBytes mask) { std::ranges::fill(mask, 0); }};
  client.send(Buffer(200, 0));
  client.close();
  const auto head =
      testing::websocket_request + "Origin: http://localhost:8080\r\nX-Forwarded-For: 2001:db8::1, 192.0.2.7\r\n\r\n";
  return {tape_of(as_bytes(head), Bytes{frames}),
          tape_of(as_bytes("GET /tactus/info?moved=%31 HTTP/1.1\r\nHost: [::1]:80\r\nOrigin: https://a\r\n\r\n"))};
}

void run_http3_request(Bytes input) {
  const auto request = http3::read_request(input);
  require(request || input.size() <= HttpRequestReader::max_head_bytes, "a request is not awaited past its limit");
  require(!request || !request->headers.contains("x-forwarded-for"), "no forwarded address comes over QUIC");
}

// A client that has the keys, and so reaches all of ngtcp2 that a browser could.
enum class QuicMove : std::uint8_t { request, stream, last_stream, datagram, tls_message, raw, move, wait, count };

void run_quic(Bytes input) {
  static GatewayBench bench;
  bench.now += std::chrono::minutes{1};
  {
    testing::QuicCaller caller{bench};
    caller.exchange(4);
    Tape tape{input};
    for (int count = 0; count < 32 && tape.has_more(); ++count) {
      const auto move = tape.choose<QuicMove>();
      const auto chunk = tape.chunk();
      if (move <= QuicMove::last_stream)
        caller.send_stream(chunk, move == QuicMove::request, move == QuicMove::last_stream);
      if (move == QuicMove::datagram) caller.send_datagram({chunk.begin(), chunk.end()});
      if (move == QuicMove::tls_message) caller.send_tls_message(chunk, NGTCP2_CRYPTO_LEVEL_APPLICATION);
      if (move == QuicMove::raw) caller.send_raw(chunk);
      if (move == QuicMove::move) ++caller.route.port;
      if (move == QuicMove::wait) bench.now += std::chrono::seconds{chunk.size()};
      for (auto& channel : bench.channels) {
        while (const auto datagram = channel.to_thread.pop()) static_cast<void>(channel.to_gateway.push(*datagram));
      }
      caller.exchange(1);
    }
  }
  require(bench.switchboard.counters().by_carrier[Carrier::webtransport].connections == 0, "no line stays plugged in");
}

std::vector<Buffer> quic_seeds() {
  const Buffer zeros(8, 0);
  return {tape_of(QuicMove::request, testing::QuicCaller::connect_request("http://localhost:8080"), QuicMove::stream,
                  zeros, QuicMove::datagram, zeros, QuicMove::move, zeros, QuicMove::datagram, zeros, QuicMove::raw,
                  zeros, QuicMove::tls_message, Buffer{24, 0, 0, 1, 0})};
}

void run_web_address(Bytes input) {
  if (const auto network = IpNetwork::parse(as_text(input)))
    require(network->contains(network->base), "a network holds its own address");
  const auto url = WebUrl::parse(as_text(input));
  const auto again = url ? WebUrl::parse(url->text()) : std::nullopt;
  require(!url || (again && again->text() == url->text()), "a URL reads back");
}

std::vector<Buffer> web_address_seeds() {
  std::vector<Buffer> seeds;
  for (const std::string_view text : {"https://play.example/game/", "http://[::1]:8080", "10.0.0.0/9", "fd00::/64"})
    seeds.emplace_back(text.begin(), text.end());
  return seeds;
}

}  // namespace

const Target web_connection_target{"web_connection", run_web_connection, web_connection_seeds};
const Target http3_request_target{"http3_request", run_http3_request,
                                  [] { return std::vector<Buffer>{http3::reply(200)}; }};
const Target quic_target{"quic", run_quic, quic_seeds};
const Target web_address_target{"web_address", run_web_address, web_address_seeds};

}  // namespace tactus::fuzz
