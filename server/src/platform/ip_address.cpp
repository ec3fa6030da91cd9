#include "platform/ip_address.hpp"

#include <asio/ip/address.hpp>

#include "util/text.hpp"

namespace tactus {
namespace {

constexpr unsigned mapped_prefix_bits = 96;

asio::ip::address unmapped(const IpAddress& address) {
  const asio::ip::address_v6 whole{address};
  return whole.is_v4_mapped() ? asio::ip::address{make_address_v4(asio::ip::v4_mapped, whole)} : whole;
}

}  // namespace

std::optional<IpAddress> parse_ip_address(std::string_view text) {
  asio::error_code error;
  const auto address = asio::ip::make_address(std::string{text}, error);
  if (error) return std::nullopt;
  return (address.is_v6() ? address.to_v6() : make_address_v6(asio::ip::v4_mapped, address.to_v4())).to_bytes();
}

std::string ip_address_text(const IpAddress& address) { return unmapped(address).to_string(); }

IpAddress map_ipv4(const IpAddress& address) noexcept {
  return {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, address[0], address[1], address[2], address[3]};
}

bool is_ipv4(const IpAddress& address) noexcept {
  return IpNetwork{map_ipv4({}), mapped_prefix_bits}.contains(address);
}

bool is_loopback(const IpAddress& address) { return unmapped(address).is_loopback(); }

std::optional<IpNetwork> IpNetwork::parse(std::string_view text) {
  const auto slash = text.find('/');
  const auto base = parse_ip_address(text.substr(0, slash));
  const unsigned implied = text.find(':') == std::string_view::npos ? mapped_prefix_bits : 0;
  const auto bits = slash == std::string_view::npos ? 128 - implied : parse_number<unsigned>(text.substr(slash + 1));
  if (!base || !bits || *bits > 128 - implied) return std::nullopt;
  return IpNetwork{*base, implied + *bits};
}

bool IpNetwork::contains(const IpAddress& address) const noexcept {
  const auto whole = prefix_bits / 8;
  return std::equal(base.begin(), base.begin() + whole, address.begin()) &&
         (whole == base.size() || (base[whole] ^ address[whole]) >> (8 - prefix_bits % 8) == 0);
}

}  // namespace tactus
