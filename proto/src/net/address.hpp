#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tactus {

struct HostAndPort {
  std::string host;
  std::uint16_t port = 0;
};

// Reads "name:7777", "127.0.0.1:7777" or "[::1]:7777".
[[nodiscard]] std::optional<HostAndPort> parse_address(std::string_view text);
// Whether it is such an address, with a port that can be sent to.
[[nodiscard]] bool is_server_address(std::string_view text);
[[nodiscard]] std::string address_text(const HostAndPort& address);

}  // namespace tactus
