// flood_bench PORT: for 20 s, junk and handshakes that are never finished, at that port of 127.0.0.1.
#include <fmt/core.h>

#include <deque>
#include <thread>

#include <tactus/random.hpp>

#include "host/lanes.hpp"
#include "platform/transport.hpp"
#include "session/handshake_client.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

constexpr int milliseconds = 20'000;
constexpr int junk_per_millisecond = 20;
constexpr std::size_t max_pending = 200;

class Flood {
 public:
  explicit Flood(std::uint16_t port) : line_{open_udp_transport(fmt::format("127.0.0.1:{}", port))} {
    for (auto& byte : junk_) byte = static_cast<std::uint8_t>(random_.next());
  }

  // Of every length. Three in four are steered to the tick thread, and the rest begin as a hello does.
  void send_junk() {
    BitWriter out{junk_};
    const bool for_ticks = random_.chance(0.75);
    out.bits(for_ticks ? session_id(1, static_cast<std::uint16_t>(random_.next())) : handshake_session, 32);
    out.bits(1, 8);
    line_->send(Bytes{junk_}.first(1 + random_.below(largest_datagram_bytes)));
  }

  // Each answers its cookie, so it costs the server a key exchange and a place among the half-open.
  void begin_handshake() {
    if (pending_.size() == max_pending) pending_.pop_front();
    speak(pending_.emplace_back(ClientOptions{.name = "flood"}, entropy_));
  }

  void listen() {
    while (const auto datagram = line_->receive()) {
      const auto message = decode_handshake(datagram->bytes);
      if (message && std::holds_alternative<Welcome>(*message)) ++welcomes_;
      if (!message || !std::holds_alternative<Retry>(*message)) continue;
      const auto takes = [&](HandshakeClient& handshake) { return handshake.receive(datagram->bytes, {}); };
      const auto handshake = std::find_if(pending_.rbegin(), pending_.rend(), takes);
      if (handshake != pending_.rend()) speak(*handshake);
    }
  }

  [[nodiscard]] int welcomes() const noexcept { return welcomes_; }

 private:
  void speak(HandshakeClient& handshake) {
    if (const auto hello = handshake.update({})) line_->send(*hello);
  }

  std::unique_ptr<Transport> line_;
  Entropy entropy_ = system_entropy();
  Random random_{1};
  DatagramBuffer junk_{};
  std::deque<HandshakeClient> pending_;
  int welcomes_ = 0;
};

}  // namespace
}  // namespace tactus

int main(int count, char** arguments) {
  using namespace tactus;
  const auto port = count == 2 ? parse_number<std::uint16_t>(arguments[1]) : std::nullopt;
  if (!port || *port == 0) {
    fmt::print(stderr, "usage: flood_bench PORT\n");
    return 2;
  }
  Flood flood{*port};
  const auto began = Clock::now();
  for (int millisecond = 1; millisecond <= milliseconds; ++millisecond) {
    flood.begin_handshake();
    for (int junk = 0; junk < junk_per_millisecond; ++junk) flood.send_junk();
    std::this_thread::sleep_until(began + std::chrono::milliseconds{millisecond});
    flood.listen();
  }
  fmt::print("{} junk datagrams and {} handshakes, {} of them welcomed, in {:.1f} s\n",
             milliseconds * junk_per_millisecond, milliseconds, flood.welcomes(), to_seconds(Clock::now() - began));
}
