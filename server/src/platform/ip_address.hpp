#pragma once

#include <optional>
#include <string>

#include "host/datagram.hpp"

// Addresses as the gateway keeps them: all in IPv6, with those of IPv4 mapped into it.
namespace tactus {

[[nodiscard]] std::optional<IpAddress> parse_ip_address(std::string_view text);
[[nodiscard]] std::string ip_address_text(const IpAddress& address);
// Takes the first four bytes.
[[nodiscard]] IpAddress map_ipv4(const IpAddress& address) noexcept;
[[nodiscard]] bool is_ipv4(const IpAddress& address) noexcept;
[[nodiscard]] bool is_loopback(const IpAddress& address);

struct IpNetwork {
  // Reads "10.0.0.0/8", "fd00::/64" or one address.
  [[nodiscard]] static std::optional<IpNetwork> parse(std::string_view text);
  [[nodiscard]] bool contains(const IpAddress& address) const noexcept;

  IpAddress base{};
  unsigned prefix_bits = 0;
};

}  // namespace tactus
