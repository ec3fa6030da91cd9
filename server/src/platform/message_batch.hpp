#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <cstring>
#include <optional>

#include "host/datagram.hpp"
#include "net/arrival_clock.hpp"
#include "transport/packet.hpp"

namespace tactus {

// The buffers and headers of one recvmmsg or sendmmsg call, and their translation to and from routes.
class MessageBatch {
 public:
  static constexpr unsigned capacity = 64;

  struct Received {
    Route route;
    Bytes bytes;
    std::optional<ArrivalClock::WallTime> stamp;
  };

  // A longer datagram is cut to one byte over the limit.
  MessageBatch(bool ipv6, std::size_t max_bytes) noexcept : ipv6_{ipv6}, max_bytes_{max_bytes} {}
  MessageBatch(const MessageBatch&) = delete;
  MessageBatch& operator=(const MessageBatch&) = delete;
  ~MessageBatch() = default;

  [[nodiscard]] mmsghdr* headers() noexcept { return headers_.data(); }

  // Readies a message to be received into.
  void reset(unsigned index) noexcept {
    auto& slot = slots_[index];
    slot.vector = {slot.data.data(), max_bytes_ + 1};
    auto& header = headers_[index].msg_hdr;
    header.msg_name = &slot.address;
    header.msg_namelen = sizeof slot.address;
    header.msg_iov = &slot.vector;
    header.msg_iovlen = 1;
    header.msg_control = slot.control.data();
    header.msg_controllen = slot.control.size();
  }

  [[nodiscard]] Bytes bytes(unsigned index) const noexcept {
    return Bytes{slots_[index].data}.first(headers_[index].msg_len);
  }

  [[nodiscard]] Received read(unsigned index) noexcept {
    const auto& slot = slots_[index];
    Received received{.bytes = bytes(index)};
    auto& route = received.route;
    if (ipv6_) {
      copy(route.remote, slot.address.sin6_addr);
      route.scope = slot.address.sin6_scope_id;
    } else {
      copy(route.remote, load<sockaddr_in>(&slot.address).sin_addr);
    }
    route.port = ntohs(slot.address.sin6_port);  // at the same place in both families

    auto* header = &headers_[index].msg_hdr;
    for (auto* control = CMSG_FIRSTHDR(header); control != nullptr; control = CMSG_NXTHDR(header, control)) {
      const auto is = [&](int level, int type) { return control->cmsg_level == level && control->cmsg_type == type; };
      const auto* data = CMSG_DATA(control);
      if (is(IPPROTO_IP, IP_PKTINFO)) copy(route.local, load<in_pktinfo>(data).ipi_spec_dst);
      if (is(IPPROTO_IPV6, IPV6_PKTINFO)) copy(route.local, load<in6_pktinfo>(data).ipi6_addr);
      if (is(SOL_SOCKET, SCM_TIMESTAMPNS)) received.stamp = wall_time_of(load<timespec>(data));
    }
    return received;
  }

  void write(unsigned index, const Route& route, Bytes datagram) noexcept {
    reset(index);
    auto& slot = slots_[index];
    std::memcpy(slot.data.data(), datagram.data(), datagram.size());
    slot.vector.iov_len = datagram.size();

    auto& header = headers_[index].msg_hdr;
    if (ipv6_) {
      slot.address = {AF_INET6, htons(route.port), 0, load<in6_addr>(route.remote.data()), route.scope};
      set_control(header, IPPROTO_IPV6, IPV6_PKTINFO, in6_pktinfo{load<in6_addr>(route.local.data()), 0});
    } else {
      copy(slot.address, sockaddr_in{AF_INET, htons(route.port), load<in_addr>(route.remote.data()), {}});
      set_control(header, IPPROTO_IP, IP_PKTINFO, in_pktinfo{0, load<in_addr>(route.local.data()), {}});
    }
    // A socket bound to one address is told of none, and needs none.
    if (route.local == IpAddress{}) header.msg_controllen = 0;
  }

 private:
  struct Slot {
    alignas(cmsghdr) std::array<std::uint8_t, 128> control;
    sockaddr_in6 address;  // or a sockaddr_in
    iovec vector;
    std::array<std::uint8_t, largest_udp_payload_bytes + 1> data;
  };

  template <class T>
  static T load(const void* from) noexcept {
    T value{};
    std::memcpy(&value, from, sizeof value);
    return value;
  }

  template <class To, class From>
  static void copy(To& to, const From& from) noexcept {
    static_assert(sizeof from <= sizeof to);
    std::memcpy(&to, &from, sizeof from);
  }

  template <class T>
  static void set_control(msghdr& header, int level, int type, const T& value) noexcept {
    auto* control = static_cast<cmsghdr*>(header.msg_control);
    *control = {CMSG_LEN(sizeof value), level, type};
    std::memcpy(CMSG_DATA(control), &value, sizeof value);
    header.msg_controllen = CMSG_SPACE(sizeof value);
  }

  bool ipv6_;
  std::size_t max_bytes_;
  std::array<mmsghdr, capacity> headers_{};
  std::array<Slot, capacity> slots_{};
};

}  // namespace tactus
