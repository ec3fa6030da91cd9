#pragma once

#include <tactus/server_options.hpp>

#include "platform/udp_socket.hpp"

namespace tactus {

// One on which anybody on the network could join, though the options do not say `open`.
[[nodiscard]] inline std::optional<std::string> address_open_by_mistake(const ServerOptions& options) {
  if (options.open || !options.keys.empty()) return std::nullopt;
  for (const auto& address : {options.listen, options.web.listen}) {
    if (!address.empty() && !resolve_bind_host(parse_address(address)->host).loopback) return address;
  }
  return std::nullopt;
}

}  // namespace tactus
