#pragma once

#include <array>
#include <cstdint>

#include <tactus/time.hpp>

#include "util/bytes.hpp"

namespace tactus {

using IpAddress = std::array<std::uint8_t, 16>;

// The way to one client. Only the socket knows what the bytes mean.
struct Route {
  IpAddress remote{};
  std::uint16_t port = 0;
  std::uint32_t scope = 0;
  IpAddress local{};  // the address that the client contacted, which replies leave from

  bool operator==(const Route&) const = default;
};

struct Datagram {
  Route route;
  TimePoint arrival;
  Bytes bytes;
};

}  // namespace tactus
