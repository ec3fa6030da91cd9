#include "net/address.hpp"

#include "util/text.hpp"

namespace tactus {

std::optional<HostAndPort> parse_address(std::string_view text) {
  const auto colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const auto port = parse_number<std::uint16_t>(text.substr(colon + 1));
  auto host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  if (!port || host.empty() || host.find_first_of(bracketed ? "[]/ " : "[]/ :") != std::string_view::npos) {
    return std::nullopt;
  }
  return HostAndPort{std::string{host}, *port};
}

bool is_server_address(std::string_view text) {
  constexpr std::size_t longest_name = 253;
  const auto address = parse_address(text);
  return address && address->port != 0 && address->host.size() <= longest_name;
}

std::string address_text(const HostAndPort& address) {
  const bool is_ipv6 = address.host.find(':') != std::string::npos;
  return (is_ipv6 ? '[' + address.host + ']' : address.host) + ':' + std::to_string(address.port);
}

}  // namespace tactus
