// The floor under any encrypted UDP tick server: no game and no serialisation, only the work that cannot be avoided.
// For each client and tick, the server receives and decrypts one datagram, then encrypts and sends one.
#include <netinet/in.h>
#include <sodium.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <exception>
#include <string_view>
#include <utility>
#include <vector>

#include "common.hpp"

namespace baseline {
namespace {

using namespace std::chrono_literals;

constexpr int warmup_ticks = hertz;
constexpr int receive_batch = 64;
constexpr int receive_buffer_bytes = 4 << 20;

// Both sizes include the nonce and the tag.
constexpr std::size_t up_bytes = 48;
constexpr std::size_t down_bytes = 160;
constexpr std::size_t nonce_bytes = crypto_aead_chacha20poly1305_ietf_NPUBBYTES;
constexpr std::size_t tag_bytes = crypto_aead_chacha20poly1305_ietf_ABYTES;

using Packet = std::array<std::uint8_t, down_bytes>;

// Sent in the clear, as the header.
struct Nonce {
  std::uint32_t client;
  std::int32_t tick;
  std::uint32_t downstream;
};
static_assert(sizeof(Nonce) == nonce_bytes);

struct Socket {
  int fd = -1;
  sockaddr_in address{};
};

struct Client {
  Socket socket;
  std::array<std::uint8_t, crypto_aead_chacha20poly1305_ietf_KEYBYTES> key{};
};

// Each tick has `groups` evenly spaced wake-ups, and each of those serves `group_size` clients.
struct Schedule {
  std::uint32_t groups;
  std::uint32_t group_size;
  int ticks;
  nanoseconds start;

  [[nodiscard]] nanoseconds due(int tick, std::uint32_t group) const {
    return start + tick * period + group * period / groups;
  }
};

// The buffers and headers of one recvmmsg or sendmmsg call.
struct Batch {
  explicit Batch(std::size_t size) : packets(size), addresses(size), vectors(size), headers(size) {
    for (std::size_t i = 0; i < size; ++i) {
      vectors[i] = {packets[i].data(), down_bytes};
      headers[i].msg_hdr = {&addresses[i], sizeof(sockaddr_in), &vectors[i], 1, nullptr, 0, 0};
    }
  }

  std::vector<Packet> packets;
  std::vector<sockaddr_in> addresses;
  std::vector<iovec> vectors;
  std::vector<mmsghdr> headers;
};

// From the end of the warm-up.
struct Measurement {
  nanoseconds cpu{};
  std::int64_t received = 0;
  std::int64_t sent = 0;
  std::vector<nanoseconds> lateness;
};

Socket loopback_socket() {
  Socket made{socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0), {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}}};
  auto* address = reinterpret_cast<sockaddr*>(&made.address);
  socklen_t size = sizeof made.address;
  require(made.fd >= 0 && bind(made.fd, address, size) == 0 && getsockname(made.fd, address, &size) == 0, "socket");
  return made;
}

void seal(Packet& packet, std::size_t size, Nonce nonce, const Client& client) {
  static constexpr Packet plain{};
  std::memcpy(packet.data(), &nonce, nonce_bytes);
  crypto_aead_chacha20poly1305_ietf_encrypt(packet.data() + nonce_bytes, nullptr, plain.data(),
                                            size - nonce_bytes - tag_bytes, nullptr, 0, nullptr, packet.data(),
                                            client.key.data());
}

bool unseal(const Packet& packet, std::size_t size, const std::vector<Client>& clients) {
  Nonce nonce{};
  std::memcpy(&nonce, packet.data(), nonce_bytes);
  Packet plain;  // NOLINT(cppcoreguidelines-pro-type-member-init): clearing it is work that can be avoided.
  return size == up_bytes && nonce.client < clients.size() &&
         crypto_aead_chacha20poly1305_ietf_decrypt(plain.data(), nullptr, nullptr, packet.data() + nonce_bytes,
                                                   size - nonce_bytes, nullptr, 0, packet.data(),
                                                   clients[nonce.client].key.data()) == 0;
}

// Clients run half a tick ahead of their group and poll, so the server never pays to wake them.
// Returns whether at least 99% of the server's datagrams arrived.
bool run_clients(const Schedule& schedule, const std::vector<Client>& clients, const sockaddr_in& server) {
  Packet packet{};
  double received = 0;
  const auto drain = [&](const Client& client) {
    while (recv(client.socket.fd, packet.data(), down_bytes, 0) == down_bytes) ++received;
  };
  for (int tick = 0; tick < schedule.ticks; ++tick) {
    for (std::uint32_t group = 0; group < schedule.groups; ++group) {
      sleep_until(schedule.due(tick, group) - period / 2);
      for (auto id = group * schedule.group_size; id < (group + 1) * schedule.group_size; ++id) {
        drain(clients[id]);
        seal(packet, up_bytes, {id, tick, /*downstream=*/0}, clients[id]);
        sendto(clients[id].socket.fd, packet.data(), up_bytes, 0, reinterpret_cast<const sockaddr*>(&server),
               sizeof server);
      }
    }
  }
  // A late server may still be sending.
  sleep_until(schedule.due(schedule.ticks + 6, 0));
  for (const Client& client : clients) drain(client);
  return received >= 0.99 * schedule.ticks * static_cast<double>(clients.size());
}

// Empties the socket, and returns how many datagrams were authentic.
int receive(int fd, Batch& batch, const std::vector<Client>& clients) {
  int authentic = 0;
  for (int count = receive_batch; count == receive_batch;) {
    count = recvmmsg(fd, batch.headers.data(), receive_batch, 0, nullptr);
    for (std::size_t i = 0; std::cmp_less(i, count); ++i) {
      authentic += unseal(batch.packets[i], batch.headers[i].msg_len, clients);
    }
  }
  return authentic;
}

Measurement run_server(const Schedule& schedule, const std::vector<Client>& clients, int fd) {
  Batch incoming{receive_batch};
  Batch outgoing{schedule.group_size};
  Measurement measured;
  nanoseconds cpu_before{};
  for (int tick = 0; tick < schedule.ticks; ++tick) {
    if (tick == warmup_ticks) {
      measured = {};
      measured.lateness.reserve(static_cast<std::size_t>(schedule.ticks) * schedule.groups);
      cpu_before = cpu_time();
    }
    for (std::uint32_t group = 0; group < schedule.groups; ++group) {
      sleep_until(schedule.due(tick, group));
      measured.lateness.push_back(now() - schedule.due(tick, group));
      measured.received += receive(fd, incoming, clients);
      for (std::uint32_t i = 0; i < schedule.group_size; ++i) {
        const auto id = group * schedule.group_size + i;
        seal(outgoing.packets[i], down_bytes, {id, tick, /*downstream=*/1}, clients[id]);
        outgoing.addresses[i] = clients[id].socket.address;
      }
      measured.sent += std::max(0, sendmmsg(fd, outgoing.headers.data(), schedule.group_size, 0));
    }
  }
  measured.cpu = cpu_time() - cpu_before;
  return measured;
}

void print(Load load, bool one_batch, Measurement measured, bool delivered) {
  std::ranges::sort(measured.lateness);
  const auto late_us = [&](double share) { return in<std::micro>(quantile(measured.lateness, share)); };
  const double client_ticks = static_cast<double>(load.clients) * load.seconds * hertz;
  std::printf(R"({"name":"floor","mode":"%s","clients":%zu,"seconds":%d,"cpu_us_per_client_tick":%.3f,)"
              R"("late_us_p50":%.1f,"late_us_p99":%.1f,"late_us_max":%.1f,)"
              R"("received_ratio":%.4f,"sent_ratio":%.4f,"delivered":%s})"
              "\n",
              one_batch ? "one-batch" : "spread", load.clients, load.seconds,
              in<std::micro>(measured.cpu) / client_ticks, late_us(0.5), late_us(0.99), late_us(1),
              static_cast<double>(measured.received) / client_ticks, static_cast<double>(measured.sent) / client_ticks,
              delivered ? "true" : "false");
}

bool run(Load load, bool one_batch) {
  require(sodium_init() >= 0, "sodium_init");
  const Socket server = loopback_socket();
  require(setsockopt(server.fd, SOL_SOCKET, SO_RCVBUF, &receive_buffer_bytes, sizeof receive_buffer_bytes) == 0,
          "SO_RCVBUF");
  std::vector<Client> clients(load.clients);
  for (Client& client : clients) {
    client.socket = loopback_socket();
    randombytes_buf(client.key.data(), client.key.size());
  }
  const auto group_size = static_cast<std::uint32_t>(one_batch ? load.clients : room_size);
  const Schedule schedule{.groups = static_cast<std::uint32_t>(load.clients / group_size),
                          .group_size = group_size,
                          .ticks = warmup_ticks + load.seconds * hertz,
                          .start = now() + 100ms};

  const pid_t child = fork_clients();
  if (child == 0) return run_clients(schedule, clients, server.address);
  prctl(PR_SET_TIMERSLACK, 1UL);  // The default slack of 50 µs would count as lateness.
  Measurement measured = run_server(schedule, clients, server.fd);
  int status = 1;
  waitpid(child, &status, 0);
  print(load, one_batch, std::move(measured), /*delivered=*/status == 0);
  return status == 0;
}

}  // namespace
}  // namespace baseline

int main(int argc, char** argv) try {
  const bool one_batch = argc == 4 && std::string_view{argv[3]} == "--one-batch";
  const auto load = argc == 3 || one_batch ? baseline::parse_load(argv[1], argv[2]) : std::nullopt;
  if (!load) {
    std::fputs("usage: floor CLIENTS SECONDS [--one-batch]   (CLIENTS: 10, 20, ... 1000)\n", stderr);
    return 2;
  }
  return baseline::run(*load, one_batch) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "floor: %s\n", error.what());
  return 1;
}
