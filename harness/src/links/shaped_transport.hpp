#pragma once

#include "links/delay_line.hpp"
#include "links/link_model.hpp"
#include "platform/transport.hpp"

namespace tactus {

// Puts a simulated link between a client and its real socket.
class ShapedTransport final : public Transport {
 public:
  ShapedTransport(std::unique_ptr<Transport> inner, const Link& link, Random& seeds)
      : inner_{std::move(inner)},
        perfect_{link == Link{}},
        up_{link, seeds.next(), Direction::to_server, inner_->now()},
        down_{link, seeds.next(), Direction::to_client, inner_->now()} {}

  TimePoint now() override { return inner_->now(); }
  Entropy entropy() override { return inner_->entropy(); }
  [[nodiscard]] std::string fault() const override { return inner_->fault(); }
  void try_all_addresses() override { inner_->try_all_addresses(); }
  void keep_address(std::size_t address) override { inner_->keep_address(address); }

  [[nodiscard]] bool open_heir(const std::string& address) override { return inner_->open_heir(address); }
  void change_to_heir() override { inner_->change_to_heir(); }

  void send(Bytes datagram) override { perfect_ ? inner_->send(datagram) : delay(datagram, {}); }
  void send_to_heir(Bytes datagram) override {
    perfect_ ? inner_->send_to_heir(datagram) : delay(datagram, {.scope = from_heir});
  }

  std::optional<Received> receive() override {
    if (perfect_) return take();
    if (incoming_.next_arrival() > now()) read_socket();
    const auto datagram = incoming_.pop(now());
    if (!datagram) return std::nullopt;
    return Received{datagram->bytes, datagram->arrival, datagram->route.scope};
  }

  // Puts on the wire whatever has served its delay. The owner calls it by `next_release`.
  void release(TimePoint now) {
    while (const auto datagram = outgoing_.pop(now))
      datagram->route.scope == from_heir ? inner_->send_to_heir(datagram->bytes) : inner_->send(datagram->bytes);
  }
  [[nodiscard]] TimePoint next_release() const noexcept { return outgoing_.next_arrival(); }

  // All that the server sent, before the link lost any.
  [[nodiscard]] std::uint64_t bytes_received() const noexcept { return bytes_received_; }

 private:
  void delay(Bytes datagram, const Route& route) {
    const auto sent = now();
    up_.carry(sent, datagram, [&](TimePoint arrival, Bytes bytes) { outgoing_.push({route, arrival, bytes}); });
    release(sent);
  }

  std::optional<Received> take() {
    const auto datagram = inner_->receive();
    if (datagram) bytes_received_ += datagram->bytes.size();
    return datagram;
  }

  void read_socket() {
    for (int count = 0; count < 4096; ++count) {
      const auto datagram = take();
      if (!datagram) return;
      down_.carry(datagram->arrival, datagram->bytes, [&](TimePoint arrival, Bytes bytes) {
        incoming_.push({{.scope = static_cast<std::uint32_t>(datagram->address)}, arrival, bytes});
      });
    }
  }

  std::unique_ptr<Transport> inner_;
  bool perfect_;
  LinkModel up_;
  LinkModel down_;
  DelayLine outgoing_;
  DelayLine incoming_;
  std::uint64_t bytes_received_ = 0;
};

}  // namespace tactus
