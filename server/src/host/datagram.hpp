#pragma once

#include <array>
#include <cstdint>

#include <tactus/time.hpp>

#include "util/bytes.hpp"

namespace tactus {

using IpAddress = std::array<std::uint8_t, 16>;

// On Ethernet, over IPv4.
inline constexpr std::size_t largest_udp_payload_bytes = 1472;

// What carries a client's datagrams. The last two come through the gateway.
enum class Carrier : std::uint8_t { udp, websocket, webtransport };
inline constexpr auto carrier_names = std::to_array<std::string_view>({"udp", "websocket", "webtransport"});

[[nodiscard]] constexpr std::string_view name_of(Carrier carrier) noexcept {
  return carrier_names[static_cast<std::size_t>(carrier)];
}

// The way to one client. Only the socket, or the gateway, knows what the bytes mean.
struct Route {
  [[nodiscard]] bool is_web() const noexcept { return carrier != Carrier::udp; }
  bool operator==(const Route&) const = default;

  IpAddress remote{};
  std::uint16_t port = 0;
  Carrier carrier = Carrier::udp;
  bool has_foreign_origin = false;  // its page may only follow a room that was handed over
  std::uint32_t scope = 0;          // of an IPv6 address. On the web, it is the number of the connection
  IpAddress local{};                // the address that the client contacted, which replies leave from
};

struct Datagram {
  Route route;
  TimePoint arrival;
  Bytes bytes;
};

}  // namespace tactus
