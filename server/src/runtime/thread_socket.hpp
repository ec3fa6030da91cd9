#pragma once

#include <utility>

#include "platform/udp_socket.hpp"
#include "web/gateway_channel.hpp"

namespace tactus {

// One thread's way to all its clients: its socket and, on a server with a gateway, its channel to that.
class ThreadSocket final : private DatagramSocket {
 public:
  // Both must outlive it. The channel may be null.
  ThreadSocket(UdpSocket& udp, GatewayChannel* web) noexcept : udp_{&udp}, web_{web} {}

  // Without a gateway, this is the socket itself.
  [[nodiscard]] DatagramSocket& datagrams() noexcept {
    return web_ != nullptr ? static_cast<DatagramSocket&>(*this) : *udp_;
  }
  [[nodiscard]] std::uint64_t send_drops() const noexcept { return udp_->send_drops() + web_drops_; }

  void wait_readable(Duration timeout) {
    if (web_ != nullptr) web_->thread_bell.arm();
    if (web_ == nullptr || web_->to_thread.empty()) udp_->wait_readable(timeout);
  }

 private:
  // The two take turns, so that a flood on one does not starve the other.
  std::optional<Datagram> receive() override {
    is_udp_turn_ = !is_udp_turn_;
    if (is_udp_turn_ && !was_udp_empty_) {
      if (const auto datagram = udp_->receive()) return datagram;
      was_udp_empty_ = true;
    }
    if (const auto datagram = web_->to_thread.pop()) return datagram;
    return std::exchange(was_udp_empty_, false) ? std::nullopt : udp_->receive();
  }
  [[nodiscard]] Bytes upcoming() const noexcept override { return udp_->upcoming(); }
  [[nodiscard]] std::size_t receive_capacity() const noexcept override { return udp_->receive_capacity(); }

  void send(const Route& route, Bytes datagram) override {
    if (!route.is_web()) return udp_->send(route, datagram);
    if (!web_->to_gateway.push({route, {}, datagram})) ++web_drops_;
    if (++unannounced_ == max_unannounced) announce();
  }
  void flush() override {
    udp_->flush();
    announce();
  }
  void announce() {
    if (std::exchange(unannounced_, 0) > 0) web_->gateway_bell.ring();
  }

  static constexpr int max_unannounced = 256;

  UdpSocket* udp_;
  GatewayChannel* web_;
  bool is_udp_turn_ = false;
  bool was_udp_empty_ = false;
  int unannounced_ = 0;
  std::uint64_t web_drops_ = 0;
};

}  // namespace tactus
