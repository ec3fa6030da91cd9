// Prints the median microseconds of `Client::frame` at 60 Hz, where each call takes in a snapshot and sends an input,
// and first those of a program that only receives, decrypts, encrypts and sends after the same sleep.
#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cmath>
#include <thread>

#include <tactus/harness.hpp>
#include <tactus/server.hpp>

#include "bots/quantiles.hpp"
#include "crypto/primitives.hpp"
#include "platform/bare_socket.hpp"
#include "swarm.hpp"

namespace tactus::testing {
namespace {

using namespace std::chrono_literals;

constexpr Duration period = Duration{1s} / 60;
constexpr int warm_frames = 180;
constexpr int socket_frames = 300;

// As many move as in the default game, which is two in five.
ServerOptions with_entities(int count) {
  return {
      .listen = "127.0.0.1:0",
      .admin = {},
      .threads = 1,
      .game_options = {{"wanderers", std::to_string(count * 2 / 5 - 1)}, {"resting", std::to_string(count * 3 / 5)}}};
}

// `wait` lets a period pass, and returns the time.
template <class Wait>
double measure(Client& client, int entities, int frames, Wait wait) {
  Quantiles seconds;
  for (int count = -warm_frames; count < frames; ++count) {
    const auto present = wait() + period;
    const auto began = Clock::now();
    client.set_input({.axes = {std::sin(count / 20.0), std::cos(count / 20.0)}});
    const auto& frame = client.frame(present);
    if (count < 0) continue;
    seconds.add(to_seconds(Clock::now() - began));
    if (std::ssize(frame.scene().entities()) != entities) throw std::runtime_error{"a frame lacks entities"};
  }
  return 1e6 * seconds.at(0.5);
}

double in_the_harness(int entities) {
  Harness harness{GameType::of<swarm::Swarm>(), {.server = with_entities(entities)}};
  auto& player = harness.join();
  player.pause(1h);
  return measure(player.client(), entities, 3000, [&] {
    harness.run_for(period);
    return harness.now();
  });
}

double on_a_socket(int entities) {
  Server server{GameType::of<swarm::Swarm>(), with_entities(entities)};
  server.start();
  Client client{{.server = server.address()}};
  return measure(client, entities, socket_frames, [next = Clock::now()]() mutable {
    std::this_thread::sleep_until(next += period);
    return next;
  });
}

struct BareEnd {
  BareEnd() {
    socklen_t size = sizeof address;
    if (bind(socket.handle(), generic(), size) != 0 || getsockname(socket.handle(), generic(), &size) != 0)
      throw std::runtime_error{"cannot open a socket"};
  }

  [[nodiscard]] sockaddr* generic() noexcept { return reinterpret_cast<sockaddr*>(&address); }

  // Returns whether an authentic datagram was waiting.
  bool exchange(BareEnd& peer, std::size_t bytes) {
    const auto size = recv(socket.handle(), sealed.data(), sealed.size(), MSG_DONTWAIT);
    const auto received = Bytes{sealed}.first(static_cast<std::size_t>(std::max<ssize_t>(size, tag_bytes)));
    const bool has_come = decrypt(cipher, key, 0, {}, received, MutableBytes{plain}.first(received.size() - tag_bytes));
    encrypt(cipher, key, 0, {}, Bytes{plain}.first(bytes - tag_bytes), MutableBytes{sealed}.first(bytes));
    sendto(socket.handle(), sealed.data(), bytes, 0, peer.generic(), sizeof address);
    return size > 0 && has_come;
  }

  BareSocket socket{::socket(AF_INET, SOCK_DGRAM, 0)};
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  Cipher cipher = fastest_cipher();
  Key key{};
  std::array<std::uint8_t, 64> sealed{};
  std::array<std::uint8_t, 64> plain{};
};

// The datagrams have the sizes of swarm's. As a server does, the far end wakes by its own clock.
double bare_exchange() {
  BareEnd client;
  BareEnd server;
  const auto start = Clock::now();
  const std::jthread serving{[&](const std::stop_token& stop) {
    for (auto next = start + period / 2; !stop.stop_requested(); next += period) {
      std::this_thread::sleep_until(next);
      server.exchange(client, 62);
    }
  }};
  Quantiles seconds;
  for (int count = 1; count <= socket_frames; ++count) {
    std::this_thread::sleep_until(start + count * period);
    const auto began = Clock::now();
    if (client.exchange(server, 34)) seconds.add(to_seconds(Clock::now() - began));
  }
  return 1e6 * seconds.at(0.5);
}

}  // namespace
}  // namespace tactus::testing

int main() try {
  fmt::print("A bare exchange after a sleep {}\n", tactus::testing::bare_exchange());
  for (const int entities : {100, 2000}) {
    fmt::print("frame(), {} entities, in the harness {}\n", entities, tactus::testing::in_the_harness(entities));
    fmt::print("frame(), {} entities, on a socket after a sleep {}\n", entities,
               tactus::testing::on_a_socket(entities));
  }
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fputs(error.what(), stderr));
  return 1;
}
