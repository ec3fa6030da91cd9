// What the kernel and the resolver can answer, though loopback never does. The linker sends these calls here first.
#include <fcntl.h>
#include <netdb.h>
#include <sys/socket.h>

#include <atomic>
#include <fstream>

#include <tactus/server.hpp>

#include "platform/transport.hpp"
#include "platform/udp_socket.hpp"
#include "play.hpp"
#include "real_time.hpp"

namespace {

constexpr std::string_view two_faced_name = "both.invalid";

std::atomic<bool> network_is_down;
std::atomic<int> failed_sends;
std::atomic<int> sends_to_ipv4;
std::atomic<int> sends_to_ipv6;
std::atomic<int> client_socket;
std::atomic<bool> resets_receives;
std::atomic<bool> ignores_filters;
std::atomic<int> unreachable_family = AF_UNSPEC;

bool send_fails() {
  if (!network_is_down) return false;
  ++failed_sends;
  errno = ENETUNREACH;
  return true;
}

// Every other call.
bool receive_fails() {
  thread_local bool failed_last = false;
  failed_last = resets_receives && !failed_last;
  if (failed_last) errno = ECONNRESET;
  return failed_last;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the linker's names
extern "C" {

decltype(getaddrinfo) __real_getaddrinfo;
decltype(recvmmsg) __real_recvmmsg;
decltype(recvmsg) __real_recvmsg;
decltype(sendmmsg) __real_sendmmsg;
decltype(sendto) __real_sendto;
decltype(setsockopt) __real_setsockopt;

int __wrap_setsockopt(int socket, int level, int name, const void* value, socklen_t size) {
  if (ignores_filters && level == SOL_SOCKET && name == SO_ATTACH_REUSEPORT_CBPF) return 0;
  return __real_setsockopt(socket, level, name, value, size);
}

int __wrap_getaddrinfo(const char* name, const char* service, const addrinfo* hints, addrinfo** found) {
  if (name == nullptr || name != two_faced_name) return __real_getaddrinfo(name, service, hints, found);
  const int error = __real_getaddrinfo("::1", service, hints, found);
  return error != 0 ? error : __real_getaddrinfo("127.0.0.1", service, hints, &(*found)->ai_next);
}

int __wrap_recvmmsg(int socket, mmsghdr* messages, unsigned count, int flags, timespec* timeout) {
  return receive_fails() ? -1 : __real_recvmmsg(socket, messages, count, flags, timeout);
}

ssize_t __wrap_recvmsg(int socket, msghdr* message, int flags) {
  return receive_fails() ? -1 : __real_recvmsg(socket, message, flags);
}

int __wrap_sendmmsg(int socket, mmsghdr* messages, unsigned count, int flags) {
  return send_fails() ? -1 : __real_sendmmsg(socket, messages, count, flags);
}

ssize_t __wrap_sendto(int socket, const void* data, size_t size, int flags, const sockaddr* to, socklen_t to_size) {
  ++(to != nullptr && to->sa_family == AF_INET6 ? sends_to_ipv6 : sends_to_ipv4);
  client_socket = socket;
  if (to != nullptr && to->sa_family == unreachable_family) return static_cast<ssize_t>(size);
  return send_fails() ? -1 : __real_sendto(socket, data, size, flags, to, to_size);
}
}
// NOLINTEND(readability-identifier-naming)

namespace tactus::testing {
namespace {

struct Sockets : ::testing::Test {
  void TearDown() override {
    network_is_down = resets_receives = false;
    unreachable_family = AF_UNSPEC;
  }

  Script script;
};

TEST_F(Sockets, TryEveryAddressOfANameAtOnceAndKeepTheOneThatAnswers) {
  if (std::ifstream{"/proc/net/if_inet6"}.peek() == EOF) GTEST_SKIP() << "there is no IPv6 here";
  for (const auto* listen : {"127.0.0.1:0", "[::1]:0"}) {
    Server server{script.type(), {.listen = listen, .admin = ""}};
    server.start();
    sends_to_ipv4 = sends_to_ipv6 = 0;
    const auto address = server.address();
    Client client{{.server = std::string{two_faced_name} + address.substr(address.rfind(':')), .connect_timeout = 30s}};
    EXPECT_EQ(std::pair(sends_to_ipv4.load(), sends_to_ipv6.load()), std::pair(1, 1));
    ASSERT_TRUE(reaches(client, ClientState::playing)) << listen;

    sends_to_ipv4 = sends_to_ipv6 = 0;
    client.leave();
    EXPECT_EQ(listen[0] == '[' ? sends_to_ipv4 : sends_to_ipv6, 0);
  }
}

TEST_F(Sockets, DropNoSessionForResetsOrASecondWithoutANetwork) {
  Server server{script.type(), {.listen = "127.0.0.1:0", .admin = ""}};
  server.start();
  resets_receives = true;
  Client client{{.server = server.address(), .connect_timeout = 30s}};
  ASSERT_TRUE(reaches(client, ClientState::playing));

  network_is_down = true;
  ASSERT_EQ(client.send_command("through the outage"), SendResult::queued);
  const auto end = Clock::now() + 1s;
  EXPECT_TRUE(eventually([&] { return client.poll(), failed_sends > 60 && Clock::now() > end; }));
  EXPECT_EQ(client.stats().commands_confirmed, 0U);
  network_is_down = false;

  EXPECT_TRUE(eventually([&] { return client.poll(), client.stats().commands_confirmed == 1; }));
  EXPECT_EQ(client.state(), ClientState::playing);
  EXPECT_EQ(server.metrics().value("tactus_disconnects_total"), 0);
  EXPECT_TRUE(eventually([&] { return server.metrics().value("tactus_datagrams_dropped_total", "send_failed") > 0; }));
}

TEST_F(Sockets, OfAClientAreNotPassedOnToProgramsThatTheGameStarts) {
  Server server{script.type(), {.listen = "127.0.0.1:0", .admin = ""}};
  server.start();
  const Client client{{.server = server.address()}};
  EXPECT_EQ(fcntl(client_socket, F_GETFD), FD_CLOEXEC);
}

TEST_F(Sockets, TryEveryAddressAgainToResumeOnAnotherNetwork) {
  if (std::ifstream{"/proc/net/if_inet6"}.peek() == EOF) GTEST_SKIP() << "there is no IPv6 here";
  Server server{script.type(), {.listen = "[::]:0", .admin = "", .open = true, .client_timeout = 2s}};
  server.start();
  const auto address = server.address();
  unreachable_family = AF_INET6;
  Client client{{.server = std::string{two_faced_name} + address.substr(address.rfind(':')),
                 .connect_timeout = 30s,
                 .timeout = 1s,
                 .reconnect_time = 60s}};
  ASSERT_TRUE(reaches(client, ClientState::playing));

  unreachable_family = AF_INET;
  ASSERT_EQ(client.send_command("from the other network"), SendResult::queued);
  EXPECT_TRUE(eventually([&] { return client.poll(), client.stats().commands_confirmed == 1; }));
  EXPECT_GE(client.stats().resumes, 1U);
}

TEST_F(Sockets, WhoseFilterTheKernelIgnoresStopTheStart) {
  ignores_filters = true;
  for (const auto* address : {"127.0.0.1:0", "0.0.0.0:0"}) {
    EXPECT_THAT(
        [&] {
          static_cast<void>(UdpSocket::open_port(address, {1, 1}, 1U << 20U));
        },
        ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("ignores it")));
  }
  ignores_filters = false;
}

TEST_F(Sockets, TakeAFilterWithAllTheExceptionsThatALaneTableAllows) {
  LaneTable lanes{2, LaneTable::max_lanes};
  auto sockets = UdpSocket::open_port("127.0.0.1:0", lanes, 1U << 20U);
  for (Lane lane = 1; lanes.has_space_for_exception(); ++lane) lanes.move(lane, 1);
  EXPECT_NO_THROW(sockets.front().steer(lanes));
}

TEST_F(Sockets, AreSteeredByTheKernelAsTheLaneTableSaysEvenAfterAMove) {
  LaneTable lanes{3, 7};
  auto sockets = UdpSocket::open_port("127.0.0.1:0", lanes, 1U << 20U);
  const auto client = open_udp_transport(sockets.front().address());
  const auto expect_steering = [&] {
    for (const Lane lane : std::to_array<Lane>({0, 1, 2, 3, 4, 5, 7, 8, UINT16_MAX})) {
      Buffer datagram(4);
      BitWriter{datagram}.bits(session_id(lane, 0xFFFF), 32);
      client->send(datagram);
      const auto thread = lanes.steer(datagram);
      EXPECT_TRUE(eventually([&] { return sockets[thread ? *thread + 1 : 0].receive().has_value(); })) << lane;
    }
  };
  expect_steering();

  lanes.move(4, 2);
  lanes.set_pins({{session_id(2, 0xFFFF), 0}, {session_id(3, 1), 1}});
  sockets.front().steer(lanes);
  expect_steering();
}

}  // namespace
}  // namespace tactus::testing
