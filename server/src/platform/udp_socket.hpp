#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/datagram.hpp"
#include "telemetry/counters.hpp"

namespace tactus {

// A server socket that never blocks, and receives and sends in batches. One thread uses it.
class UdpSocket {
 public:
  // Opens sockets that share one port. The kernel hands each datagram to the one that its first byte names, or else to
  // the first. Throws std::runtime_error, naming the address.
  [[nodiscard]] static std::vector<UdpSocket> open_port(const std::string& address, std::size_t count,
                                                        std::size_t buffer_bytes);

  UdpSocket(UdpSocket&& other) noexcept;
  UdpSocket& operator=(UdpSocket&& other) noexcept;
  ~UdpSocket();

  // The bytes last until the next call. A datagram over the limit comes cut to one byte more than that.
  [[nodiscard]] std::optional<Datagram> receive();
  // What `receive` will give next, if the kernel has handed that over already.
  [[nodiscard]] Bytes upcoming() const noexcept;
  void wait_readable(Duration timeout);
  void send(const Route& route, Bytes datagram);
  void flush();

  // Adds the datagrams that the kernel refused to send.
  void add_send_drops(SocketCounters& counters) const noexcept;

  // These two are safe from any thread. The first counts what a full buffer has dropped.
  [[nodiscard]] std::uint64_t receive_drops() const;
  [[nodiscard]] std::string text_of(const Route& route) const;

  // Frees the port. Safe while another thread still uses the socket, which from then on receives nothing.
  void abandon() noexcept;

  [[nodiscard]] std::string address() const;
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

}  // namespace tactus
