#include "platform/udp_socket.hpp"

#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>
#include <asio/ip/v6_only.hpp>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/sock_diag.h>
#include <poll.h>

#include <mutex>
#include <stdexcept>

#include "platform/bare_socket.hpp"
#include "platform/ip_address.hpp"
#include "platform/message_batch.hpp"
#include "platform/wake_event.hpp"
#include "util/text.hpp"

namespace tactus {

using asio::ip::udp;

namespace {

// What a small one takes of a receive buffer, on loopback and with most network cards.
constexpr std::size_t kernel_bytes_per_datagram = 1024;
constexpr int max_probe_rounds = 200;

template <class Value>
void set_option(int socket, int level, int name, const Value& value) {
  if (setsockopt(socket, level, name, &value, sizeof value) != 0)
    throw std::system_error{errno, std::generic_category()};
}

template <class Value>
void set_option(udp::socket& socket, int level, int name, const Value& value) {
  set_option(socket.native_handle(), level, name, value);
}

void configure(udp::socket& socket, const asio::ip::address& address, std::size_t buffer_bytes) {
  socket.non_blocking(true);
  set_option(socket, SOL_SOCKET, SO_RCVBUF, static_cast<int>(buffer_bytes / 2));  // the kernel doubles it
  set_option(socket, SOL_SOCKET, SO_SNDBUF, 4 << 20);
  set_option(socket, SOL_SOCKET, SO_TIMESTAMPNS, 1);
  if (!address.is_unspecified()) return;
  if (address.is_v4()) return set_option(socket, IPPROTO_IP, IP_PKTINFO, 1);
  socket.set_option(asio::ip::v6_only{false});
  set_option(socket, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
}

// LaneTable::steer in classic BPF. It returns a socket's place in the port, where the tick threads' begin at 1.
std::vector<sock_filter> steering_filter(const LaneTable& lanes) {
  const auto word = [](std::size_t value) { return static_cast<std::uint32_t>(value); };
  std::vector<sock_filter> code{{BPF_LD | BPF_W | BPF_ABS, 0, 0, 0}};
  const auto add_exception = [&](std::uint32_t value, std::size_t thread) {
    code.push_back({BPF_JMP | BPF_JEQ | BPF_K, 0, 1, value});
    code.push_back({BPF_RET | BPF_K, 0, 0, word(thread + 1)});
  };
  for (const auto& [session, thread] : lanes.pins()) add_exception(session, thread);
  code.push_back({BPF_ALU | BPF_RSH | BPF_K, 0, 0, lane_shift});
  code.push_back({BPF_ALU | BPF_SUB | BPF_K, 0, 0, 1});  // lane 0 wraps, and is past the last
  code.push_back({BPF_JMP | BPF_JGE | BPF_K, 0, 1, word(lanes.size())});
  code.push_back({BPF_RET | BPF_K, 0, 0, 0});
  for (Lane lane = 1; lane <= lanes.size(); ++lane) {
    if (lanes.was_moved(lane)) add_exception(lane - 1U, lanes.thread_of(lane));
  }
  code.push_back({BPF_ALU | BPF_MOD | BPF_K, 0, 0, word(lanes.threads())});
  code.push_back({BPF_ALU | BPF_ADD | BPF_K, 0, 0, 1});  // NOLINT(misc-redundant-expression): both are 0
  code.push_back({BPF_RET | BPF_A, 0, 0, 0});
  return code;
}

// Sends one datagram for the handshake thread and one for the first tick thread. Without the filter, the kernel goes by
// their source, and so gives both to one socket. If they are kept from the port, nothing can be told.
bool ignores_steering(std::vector<UdpSocket>& sockets, udp::endpoint port) {
  if (port.address().is_unspecified()) port.address(asio::ip::address_v4::loopback());
  asio::io_context io{1};
  udp::socket sender{io};
  asio::error_code error;
  sender.connect(port, error);
  const auto probe_for = [](Lane lane) {
    return std::to_array<std::uint8_t>({0, static_cast<std::uint8_t>(lane), 0, 0, '?'});
  };
  for (Lane lane = 0; lane < 2 && !error; ++lane) sender.send(asio::buffer(probe_for(lane)), 0, error);

  int arrived = 0;
  for (int round = 0; round < max_probe_rounds && arrived < 2 && !error; ++round) {
    if (round > 0) sockets.front().wait_readable(std::chrono::milliseconds{1});
    for (std::size_t place = 0; place < sockets.size(); ++place) {
      const auto datagram = sockets[place].receive();
      for (Lane lane = 0; lane < 2 && datagram; ++lane) {
        if (!std::ranges::equal(datagram->bytes, probe_for(lane))) continue;
        if (place != lane) return true;
        ++arrived;
      }
    }
  }
  return false;
}

}  // namespace

struct UdpSocket::State {
  State(udp::socket& bound, std::size_t max_bytes)
      : local{bound.local_endpoint()}, socket{bound.release()}, in{is_ipv6(), max_bytes}, out{is_ipv6(), max_bytes} {}

  [[nodiscard]] bool is_ipv6() const noexcept { return local.address().is_v6(); }

  void refill() {
    for (unsigned index = 0; index < received; ++index) in.reset(index);
    const auto before = Clock::now();
    const auto take = [&] {
      return recvmmsg(socket.handle(), in.headers(), MessageBatch::capacity, MSG_DONTWAIT, nullptr);
    };
    int count = take();
    // An error left by some earlier datagram is reported once, and says nothing of what waits (udp(7)).
    if (count < 0 && errno != EAGAIN) count = take();
    received = static_cast<unsigned>(std::max(count, 0));
    next = 0;
    emptied_at = received < MessageBatch::capacity ? std::optional{before} : std::nullopt;
    wall_now = std::chrono::system_clock::now();
    now = Clock::now();
  }

  udp::endpoint local;
  BareSocket socket;
  WakeEvent wake_event;
  std::size_t receive_capacity = 0;

  MessageBatch in;
  unsigned received = MessageBatch::capacity;
  unsigned next = MessageBatch::capacity;
  std::optional<TimePoint> emptied_at;  // set if this batch took all there was
  ArrivalClock::WallTime wall_now;
  TimePoint now;
  ArrivalClock arrivals{Clock::now()};

  MessageBatch out;
  unsigned queued = 0;

  std::uint64_t send_drops = 0;

  // The kernel counts in 32 bits.
  std::mutex drops_mutex;
  std::uint64_t receive_drops = 0;
  bool abandoned = false;
};

BindHost resolve_bind_host(const std::string& host) {
  asio::io_context io{1};
  asio::error_code error;
  const auto results = udp::resolver{io}.resolve(host, "0", udp::resolver::numeric_service, error);
  if (error || results.empty()) throw std::runtime_error{"cannot resolve " + quote(host) + ": " + error.message()};
  const auto is_ipv4 = [](const auto& entry) { return entry.endpoint().address().is_v4(); };
  const auto ipv4 = std::find_if(results.begin(), results.end(), is_ipv4);
  const auto address = (ipv4 != results.end() ? ipv4 : results.begin())->endpoint().address();
  return {address.to_string(), address.is_loopback()};
}

PeerHost resolve_peer(const HostAndPort& peer, bool from_ipv6) {
  auto address = asio::ip::make_address(resolve_bind_host(peer.host).address);
  if (address.is_unspecified()) address = asio::ip::make_address(address.is_v4() ? "127.0.0.1" : "::1");
  if (address.is_v6() && !from_ipv6)
    throw std::runtime_error{"cannot reach " + quote(peer.host) + ", which is on IPv6, from a port on IPv4"};
  PeerHost found{{.port = peer.port}, address.to_string(), address.is_loopback()};
  if (!from_ipv6) {
    std::ranges::copy(address.to_v4().to_bytes(), found.route.remote.begin());
  } else {
    found.route.remote =
        (address.is_v6() ? address.to_v6() : make_address_v6(asio::ip::v4_mapped, address.to_v4())).to_bytes();
  }
  return found;
}

std::vector<UdpSocket> UdpSocket::open_port(const std::string& address, const LaneTable& lanes,
                                            std::size_t buffer_bytes) try {
  const auto wanted = parse_address(address).value();
  udp::endpoint endpoint{asio::ip::make_address(resolve_bind_host(wanted.host).address), wanted.port};
  asio::io_context io{1};
  std::vector<UdpSocket> sockets;
  while (sockets.size() < 1 + lanes.threads()) {
    udp::socket socket{io, endpoint.protocol()};
    configure(socket, endpoint.address(), buffer_bytes);
    // The first socket shares the port only after binding it. Otherwise a second server would silently share it too.
    if (!sockets.empty()) set_option(socket, SOL_SOCKET, SO_REUSEPORT, 1);
    socket.bind(endpoint);
    set_option(socket, SOL_SOCKET, SO_REUSEPORT, 1);
    endpoint = socket.local_endpoint();
    sockets.push_back(UdpSocket{std::make_unique<State>(socket, largest_datagram_bytes)});
  }
  sockets.back().steer(lanes);
  if (ignores_steering(sockets, endpoint)) {
    throw std::runtime_error{"cannot use the game port " + address +
                             " (UDP): the kernel accepts a steering filter "
                             "(SO_ATTACH_REUSEPORT_CBPF) and ignores it, as gVisor does, so nobody could join"};
  }
  return sockets;
} catch (const std::system_error& error) {
  throw std::runtime_error{"cannot open the game port " + address + " (UDP): " + error.code().message()};
}

UdpSocket UdpSocket::open_alone(const HostAndPort& address, std::size_t buffer_bytes) {
  const udp::endpoint endpoint{asio::ip::make_address(address.host), address.port};
  asio::io_context io{1};
  udp::socket socket{io, endpoint.protocol()};
  configure(socket, endpoint.address(), buffer_bytes);
  socket.bind(endpoint);
  return UdpSocket{std::make_unique<State>(socket, largest_udp_payload_bytes)};
}

UdpSocket::UdpSocket(std::unique_ptr<State> state) : state_{std::move(state)} {
  state_->receive_capacity = receive_buffer_bytes() / kernel_bytes_per_datagram;
}
UdpSocket::UdpSocket(UdpSocket&& other) noexcept = default;
UdpSocket& UdpSocket::operator=(UdpSocket&& other) noexcept = default;
UdpSocket::~UdpSocket() = default;

std::optional<Datagram> UdpSocket::receive() {
  auto& state = *state_;
  if (state.next == state.received && !state.emptied_at) state.refill();
  if (state.next == state.received) {
    // A batch that was not full saves the call that would find nothing.
    state.arrivals.found_empty(*std::exchange(state.emptied_at, std::nullopt));
    return std::nullopt;
  }
  const auto message = state.in.read(state.next++);
  return Datagram{message.route, state.arrivals.arrival(message.stamp, state.wall_now, state.now), message.bytes};
}

Bytes UdpSocket::upcoming() const noexcept {
  return state_->next < state_->received ? state_->in.bytes(state_->next) : Bytes{};
}

std::size_t UdpSocket::receive_capacity() const noexcept { return state_->receive_capacity; }

void UdpSocket::wait_readable(Duration timeout) {
  std::array wanted{pollfd{state_->socket.handle(), POLLIN, 0}, pollfd{state_->wake_event.handle(), POLLIN, 0}};
  poll(wanted.data(), wanted.size(), static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(timeout).count()));
  if (wanted[1].revents != 0) state_->wake_event.clear();
}

void UdpSocket::wake() const noexcept { state_->wake_event.set(); }

int UdpSocket::handle() const noexcept { return state_->socket.handle(); }

void UdpSocket::send(const Route& route, Bytes datagram) {
  state_->out.write(state_->queued++, route, datagram);
  if (state_->queued == MessageBatch::capacity) flush();
}

// A datagram that the kernel refuses is one more lost on the way, which every session already survives.
void UdpSocket::flush() {
  auto& state = *state_;
  for (unsigned done = 0; done < state.queued;) {
    const int sent = sendmmsg(state.socket.handle(), state.out.headers() + done, state.queued - done, MSG_DONTWAIT);
    if (sent <= 0) ++state.send_drops;
    done += static_cast<unsigned>(std::max(sent, 1));
  }
  state.queued = 0;
}

std::uint64_t UdpSocket::send_drops() const noexcept { return state_->send_drops; }

void UdpSocket::steer(const LaneTable& lanes) {
  auto code = steering_filter(lanes);
  set_option(state_->socket.handle(), SOL_SOCKET, SO_ATTACH_REUSEPORT_CBPF,
             sock_fprog{static_cast<std::uint16_t>(code.size()), code.data()});
}

std::uint64_t UdpSocket::receive_drops() const {
  auto& state = *state_;
  const std::scoped_lock lock{state.drops_mutex};
  std::array<std::uint32_t, SK_MEMINFO_VARS> memory{};
  socklen_t size = sizeof memory;
  if (!state.abandoned && getsockopt(state.socket.handle(), SOL_SOCKET, SO_MEMINFO, memory.data(), &size) == 0) {
    state.receive_drops += memory[SK_MEMINFO_DROPS] - static_cast<std::uint32_t>(state.receive_drops);
  }
  return state.receive_drops;
}

std::string UdpSocket::text_of(const Route& route) const {
  const auto& bytes = route.remote;
  if (route.is_web()) return address_text({ip_address_text(bytes), route.port});
  const auto host = state_->is_ipv6() ? asio::ip::address_v6{bytes}.to_string()
                                      : asio::ip::address_v4{{bytes[0], bytes[1], bytes[2], bytes[3]}}.to_string();
  return address_text({host, route.port});
}

// Closing the descriptor would let its number be reused under the other thread. Replacing what it refers to does not.
void UdpSocket::abandon() noexcept {
  const int inert = ::socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (inert < 0) return;
  const std::scoped_lock lock{state_->drops_mutex};
  state_->abandoned = true;
  dup3(inert, state_->socket.handle(), O_CLOEXEC);
  close(inert);
}

std::string UdpSocket::address() const {
  return address_text({state_->local.address().to_string(), state_->local.port()});
}

bool UdpSocket::is_ipv6() const noexcept { return state_->is_ipv6(); }

std::size_t UdpSocket::receive_buffer_bytes() const {
  int bytes = 0;
  socklen_t size = sizeof bytes;
  getsockopt(state_->socket.handle(), SOL_SOCKET, SO_RCVBUF, &bytes, &size);
  return static_cast<std::size_t>(bytes);
}

}  // namespace tactus
