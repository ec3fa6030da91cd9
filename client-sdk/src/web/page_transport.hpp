#pragma once

#include "packets/redirect.hpp"
#include "platform/transport.hpp"
#include "util/ring.hpp"
#include "web/page.hpp"

namespace tactus {

[[nodiscard]] inline TimePoint page_time(double milliseconds) noexcept {
  return TimePoint{from_seconds(milliseconds / 1000)};
}

// The page has the connections, and may change them at any moment. To the session, that is a change of address.
class PageTransport final : public Transport {
 public:
  // The page sets that time before each call.
  explicit PageTransport(const double& now_ms) noexcept : now_ms_{&now_ms} {}

  void deliver(Bytes datagram, bool is_from_heir) {
    if (inbox_.size() == max_waiting || datagram.size() > largest_datagram_bytes) return;
    auto& waiting = inbox_.push_reused();
    waiting.bytes.assign(datagram.begin(), datagram.end());
    waiting.arrival = now();
    waiting.way = is_from_heir ? heir_way_ : server_way_;
  }

  TimePoint now() override { return page_time(*now_ms_); }
  TimePoint work_time(std::uint64_t /*steps*/) override { return page_time(tactus_page_clock()); }
  Entropy entropy() override { return system_entropy(); }
  void send(Bytes datagram) override { tactus_page_send(datagram.data(), datagram.size(), /*to_heir=*/false); }

  // What came from an earlier server is passed over.
  std::optional<Received> receive() override {
    for (; !inbox_.empty(); inbox_.pop_front()) {
      if (inbox_.front().way != server_way_ && inbox_.front().way != heir_way_) continue;
      std::swap(taken_, inbox_.front());
      inbox_.pop_front();
      return Received{taken_.bytes, taken_.arrival, taken_.way == server_way_ ? 0 : from_heir};
    }
    return std::nullopt;
  }

  bool open_heir(const std::string& address) override {
    const auto web_address = web_address_in(address);
    ++heir_way_;
    return tactus_page_open_heir(web_address.data(), web_address.size());
  }
  void send_to_heir(Bytes datagram) override { tactus_page_send(datagram.data(), datagram.size(), /*to_heir=*/true); }
  void change_to_heir() override {
    server_way_ = heir_way_++;
    tactus_page_change_to_heir();
  }

 private:
  static constexpr std::size_t max_waiting = 4096;

  struct Waiting {
    Buffer bytes;
    TimePoint arrival;
    unsigned way = 0;
  };

  const double* now_ms_;
  Ring<Waiting> inbox_;
  Waiting taken_;
  unsigned server_way_ = 0;
  unsigned heir_way_ = 1;
};

}  // namespace tactus
