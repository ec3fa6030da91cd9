#pragma once

#include "host/datagram.hpp"
#include "telemetry/counters.hpp"

namespace tactus {

// Why the gateway turned a connection away, or ended one.
enum class WebRefusal : std::uint8_t { full, address_limit, origin, host, timed_out, too_large, malformed, flood };
inline constexpr auto web_refusal_names = std::to_array<std::string_view>(
    {"full", "address_limit", "origin", "host", "timed_out", "too_large", "malformed", "flood"});

struct WebCounters {
  struct OfCarrier {
    std::uint64_t connections = 0;  // open now
    std::uint64_t opened = 0;
    Flow in;
    Flow out;
    std::uint64_t stale = 0;  // datagrams that a slow reader lost
  };

  EnumArray<Carrier, OfCarrier, carrier_names.size()> by_carrier;
  EnumArray<WebRefusal, std::uint64_t, web_refusal_names.size()> refusals;
  std::uint64_t rate_limited = 0;
  std::uint64_t queue_full = 0;
  Duration cpu{};                 // of the gateway's thread
  double certificate_expiry = 0;  // in seconds since 1970
};

}  // namespace tactus
