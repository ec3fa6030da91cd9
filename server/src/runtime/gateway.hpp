#pragma once

#include <memory>

#include "host/lanes.hpp"
#include "platform/udp_socket.hpp"
#include "settings/settings.hpp"
#include "telemetry/counters.hpp"
#include "web/gateway_channel.hpp"

namespace tactus {

// Lets browsers in, over WebSocket and WebTransport, and serves them files. Noise stays end to end, so it holds no
// session's keys. Every method is safe from any thread.
class Gateway {
 public:
  using Log = std::function<void(LogEntry)>;

  // Opens the port, for TCP and for UDP. It wakes each thread by its socket. The settings and the sockets must outlive
  // it, and the log must not block. Throws std::runtime_error, naming the port, the folder or the certificate.
  Gateway(const Settings& settings, const LaneTable& lanes, std::span<UdpSocket> sockets, Log log);
  Gateway(const Gateway&) = delete;
  Gateway& operator=(const Gateway&) = delete;
  ~Gateway();

  // Each is a thread's whole life. The second does all that can block.
  void run();
  void read_files();
  // After what the channels hold has been sent.
  void stop();

  // In the order of the sockets.
  [[nodiscard]] GatewayChannel& channel(std::size_t socket) noexcept;
  void steer(const LaneTable& lanes);

  // Its URL, and after a # the hashes of any certificates of its own.
  [[nodiscard]] std::string web_address() const;
  [[nodiscard]] WebCounters counters() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tactus
