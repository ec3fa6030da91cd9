#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/datagram_socket.hpp"
#include "host/lanes.hpp"
#include "net/address.hpp"

namespace tactus {

// A server socket that receives and sends in batches. One thread uses it.
class UdpSocket final : public DatagramSocket {
 public:
  // Opens sockets that share one port: the first for handshakes, then one for each tick thread. Throws
  // std::runtime_error, naming the address.
  [[nodiscard]] static std::vector<UdpSocket> open_port(const std::string& address, const LaneTable& lanes,
                                                        std::size_t buffer_bytes);
  // One with a port to itself, for packets as large as QUIC's. The host is numeric. Throws std::system_error.
  [[nodiscard]] static UdpSocket open_alone(const HostAndPort& address, std::size_t buffer_bytes);

  UdpSocket(UdpSocket&& other) noexcept;
  UdpSocket& operator=(UdpSocket&& other) noexcept;
  ~UdpSocket() override;

  [[nodiscard]] std::optional<Datagram> receive() override;
  [[nodiscard]] Bytes upcoming() const noexcept override;
  [[nodiscard]] std::size_t receive_capacity() const noexcept override;
  void wait_readable(Duration timeout);
  // Ends that wait, or the next. Safe from any thread, and never blocks.
  void wake() const noexcept;
  // For an event loop to wait on.
  [[nodiscard]] int handle() const noexcept;

  void send(const Route& route, Bytes datagram) override;
  void flush() override;
  // How many datagrams the kernel has refused to send.
  [[nodiscard]] std::uint64_t send_drops() const noexcept;

  // Replaces the filter by which the kernel picks among all the port's sockets. Throws std::system_error.
  void steer(const LaneTable& lanes);

  // These two are safe from any thread. The first counts what a full buffer has dropped.
  [[nodiscard]] std::uint64_t receive_drops() const;
  [[nodiscard]] std::string text_of(const Route& route) const;

  // Frees the port. Safe while another thread still uses the socket, which from then on receives nothing.
  void abandon() noexcept;

  [[nodiscard]] std::string address() const;
  [[nodiscard]] bool is_ipv6() const noexcept;
  // As the kernel counts them, with its own overhead for each datagram.
  [[nodiscard]] std::size_t receive_buffer_bytes() const;

 private:
  struct State;
  explicit UdpSocket(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

// The numeric address that a server would bind for this host. Throws std::runtime_error if there is none.
struct BindHost {
  std::string address;
  bool loopback = false;
};
[[nodiscard]] BindHost resolve_bind_host(const std::string& host);

// Another server, as a socket of that family reaches it. It blocks, and throws std::runtime_error if there is no way.
struct PeerHost {
  Route route;
  std::string address;  // numeric
  bool loopback = false;
};
[[nodiscard]] PeerHost resolve_peer(const HostAndPort& peer, bool from_ipv6);

}  // namespace tactus
