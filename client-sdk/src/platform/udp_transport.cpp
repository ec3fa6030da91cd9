// The SDK's sockets.
#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>
#ifdef _WIN32
#undef near
#else
#include <sys/socket.h>
#endif

#include <stdexcept>

#include "net/address.hpp"
#include "packets/redirect.hpp"
#include "platform/transport.hpp"
#include "transport/packet.hpp"
#include "util/text.hpp"
#ifndef _WIN32
#include "platform/bare_socket.hpp"
#include "platform/receive_stamp.hpp"
#endif

namespace tactus {
namespace {

using asio::ip::udp;

constexpr std::size_t max_addresses = 8;
constexpr int receive_buffer_bytes = 1 << 20;
// How many errors, and datagrams from strangers, one call will skip.
constexpr int max_strays = 64;

// A Line is a socket for one address of the server. It is not connected, which would tie it to the network that it
// began on. An error in sending, such as an unreachable network, is one more lost datagram.
#ifdef _WIN32

class Line {
 public:
  Line(udp::socket socket, const udp::endpoint& server, std::shared_ptr<asio::io_context> io)
      : io_{std::move(io)}, socket_{std::move(socket)}, server_{server} {
    SetHandleInformation(reinterpret_cast<HANDLE>(static_cast<SOCKET>(socket_.native_handle())), HANDLE_FLAG_INHERIT,
                         0);
  }

  void send(Bytes datagram) {
    asio::error_code ignored;
    socket_.send_to(asio::buffer(datagram.data(), datagram.size()), server_, 0, ignored);
  }

  // An ICMP "port unreachable" surfaces here, as an error that says nothing of what waits.
  std::optional<Transport::Received> receive(MutableBytes buffer) {
    for (int attempt = 0; attempt < max_strays; ++attempt) {
      udp::endpoint sender;
      asio::error_code error;
      const auto size = socket_.receive_from(asio::buffer(buffer.data(), buffer.size()), sender, 0, error);
      if (error == asio::error::would_block) break;
      if (!error && sender == server_) return Transport::Received{buffer.first(size), Clock::now()};
    }
    return std::nullopt;
  }

 private:
  std::shared_ptr<asio::io_context> io_;  // which the socket must not outlive
  udp::socket socket_;
  udp::endpoint server_;
};

#else

class Line {
 public:
  Line(udp::socket socket, udp::endpoint server, const std::shared_ptr<asio::io_context>& /*io*/)
      : socket_{socket.release()}, server_{std::move(server)} {
    const int on = 1;
    setsockopt(socket_.handle(), SOL_SOCKET, receive_stamp_option, &on, sizeof on);
  }

  void send(Bytes datagram) {
    sendto(socket_.handle(), datagram.data(), datagram.size(), 0, server_.data(),
           static_cast<socklen_t>(server_.size()));
  }

  // Uses the kernel's stamp: the time of this call may be most of a frame later, which would be learnt as jitter.
  std::optional<Transport::Received> receive(MutableBytes buffer) {
    for (int attempt = 0; attempt < max_strays; ++attempt) {
      udp::endpoint sender;
      iovec vector{buffer.data(), buffer.size()};
      alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(ReceiveStamp))> control{};
      msghdr header{
          sender.data(), static_cast<socklen_t>(sender.capacity()), &vector, 1, control.data(), control.size(), 0};

      const auto before = Clock::now();
      const auto size = recvmsg(socket_.handle(), &header, 0);
      if (size < 0 && errno == EAGAIN) {
        arrivals_.found_empty(before);
        break;
      }
      if (size < 0 || sender != server_) continue;

      return Transport::Received{buffer.first(static_cast<std::size_t>(size)),
                                 arrivals_.arrival(stamp_of(header), std::chrono::system_clock::now(), Clock::now())};
    }
    return std::nullopt;
  }

 private:
  BareSocket socket_;
  udp::endpoint server_;
  ArrivalClock arrivals_{Clock::now()};
};

#endif

class UdpTransport final : public Transport {
 public:
  explicit UdpTransport(const HostAndPort& server) {
    asio::error_code error;
    try {
      asio::io_context io{1};
      const auto port = std::to_string(server.port);
      for (const auto& entry : udp::resolver{io}.resolve(server.host, port, udp::resolver::numeric_service, error)) {
        if (addresses_.size() < max_addresses) addresses_.push_back({reachable(entry.endpoint())});
      }
    } catch (const std::system_error& thrown) {
      error = thrown.code();  // Asio found no descriptors for itself
    }
    if (!error) error = open_lines(addresses_);
    if (std::ranges::none_of(addresses_, [](const Address& address) { return address.line.has_value(); })) {
      fault_ = "cannot reach " + quote(server.host) + ": " + error.message();
    }
  }

  TimePoint now() override { return Clock::now(); }
  Entropy entropy() override { return system_entropy(); }
  [[nodiscard]] std::string fault() const override { return fault_; }

  void send(Bytes datagram) override {
    for (auto& address : addresses_) {
      if (address.line) address.line->send(datagram);
    }
  }

  std::optional<Received> receive() override {
    for (std::size_t index = 0; index < addresses_.size(); ++index) {
      auto& line = addresses_[index].line;
      if (const auto received = line ? line->receive(buffer_) : std::nullopt)
        return Received{received->bytes, received->arrival, index};
    }
    const auto received = heir_ && heir_->line ? heir_->line->receive(buffer_) : std::nullopt;
    return received ? std::optional{Received{received->bytes, received->arrival, from_heir}} : std::nullopt;
  }

  // One that cannot be opened now is one more that does not answer.
  void try_all_addresses() override { static_cast<void>(open_lines(addresses_)); }

  void keep_address(std::size_t address) override {
    if (address >= addresses_.size() || !addresses_[address].line) return;
    for (std::size_t index = 0; index < addresses_.size(); ++index) {
      if (index != address) addresses_[index].line.reset();
    }
  }

  // A name would have to be resolved, which blocks.
  bool open_heir(const std::string& address) override {
    const bool is_on_this_host = address.starts_with(':');
    const auto parsed = parse_address((is_on_this_host ? "0.0.0.0" : "") + game_address_in(address));
    const auto in_use = std::ranges::find_if(addresses_, [](const Address& one) { return one.line.has_value(); });
    asio::error_code error;
    const auto host = asio::ip::make_address(parsed ? parsed->host : "", error);
    if (error || (is_on_this_host && in_use == addresses_.end())) return false;
    heir_ = Address{{is_on_this_host ? in_use->server.address() : host, parsed->port}};
    static_cast<void>(open_lines({&*heir_, 1}));
    return true;
  }

  void send_to_heir(Bytes datagram) override {
    if (heir_ && heir_->line) heir_->line->send(datagram);
  }

  void change_to_heir() override {
    addresses_.clear();
    addresses_.push_back(*std::exchange(heir_, std::nullopt));
  }

 private:
  struct Address {
    udp::endpoint server;
    std::optional<Line> line;  // while it is in use
  };

  // A server that listens on every address answers from a real one.
  [[nodiscard]] static udp::endpoint reachable(udp::endpoint server) {
    if (server.address() == asio::ip::address_v4::any()) server.address(asio::ip::address_v4::loopback());
    if (server.address() == asio::ip::address_v6::any()) server.address(asio::ip::address_v6::loopback());
    return server;
  }

  // Returns the last error.
  [[nodiscard]] static asio::error_code open_lines(std::span<Address> addresses) try {
    const auto io = std::make_shared<asio::io_context>(1);
    asio::error_code error;
    for (auto& [server, line] : addresses) {
      if (line) continue;
      udp::socket socket{*io};
      socket.open(server.protocol(), error);
      if (!error) socket.non_blocking(true, error);
      if (error) continue;
      socket.set_option(udp::socket::receive_buffer_size{receive_buffer_bytes}, error);
      line.emplace(std::move(socket), server, io);
    }
    return error;
  } catch (const std::system_error& thrown) {
    return thrown.code();
  }

  std::vector<Address> addresses_;
  std::optional<Address> heir_;
  std::string fault_;
  // One byte over, so that a datagram that is too long stays too long.
  std::array<std::uint8_t, largest_datagram_bytes + 1> buffer_{};
};

}  // namespace

std::unique_ptr<Transport> open_udp_transport(const std::string& server) {
  const auto address = parse_address(server);
  if (!address || address->port == 0) throw std::invalid_argument{"the server must be HOST:PORT, not " + quote(server)};
  return std::make_unique<UdpTransport>(*address);
}

}  // namespace tactus
