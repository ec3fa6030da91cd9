#pragma once

#include <map>

#include "platform/ip_address.hpp"

namespace tactus {

// What the limits count as one address. A subscriber has a whole /64 of IPv6.
[[nodiscard]] inline IpAddress network_of(IpAddress address) noexcept {
  if (!is_ipv4(address)) std::fill(address.begin() + 8, address.end(), 0);
  return address;
}

// The connection to close when there are too many: the first of the network that has the most. So one who stalls
// crowds out only themselves. `address_of` gives nothing for those that do not count, and some must.
template <class Connections, class AddressOf>
[[nodiscard]] auto first_of_most_crowded(Connections& connections, AddressOf address_of) {
  struct Crowd {
    decltype(connections.begin()) first;
    std::size_t order = 0;
    std::size_t size = 0;
  };
  std::map<IpAddress, Crowd> crowds;
  for (auto next = connections.begin(); next != connections.end(); ++next) {
    if (const std::optional<IpAddress> address = address_of(*next))
      ++crowds.try_emplace(network_of(*address), Crowd{next, crowds.size()}).first->second.size;
  }
  const auto rank = [](const auto& entry) { return std::pair{entry.second.size, ~entry.second.order}; };
  return std::ranges::max_element(crowds, {}, rank)->second.first;
}

}  // namespace tactus
