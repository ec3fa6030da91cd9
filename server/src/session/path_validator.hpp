#pragma once

#include <optional>

#include "crypto/primitives.hpp"
#include "host/datagram.hpp"
#include "transport/packet.hpp"

namespace tactus {

// Follows a client from one address to another. A new address gets no more bytes than it sent until it has echoed a
// challenge, so a forged source cannot turn a session's traffic on a victim (RFC 9000, section 9).
class PathValidator {
 public:
  struct Probe {
    Route route;
    Challenge challenge{};
    std::size_t credit_bytes = 0;
  };

  explicit PathValidator(const Route& proven) noexcept : route_{proven} {}

  // Takes an authenticated datagram, with the echo that it carried.
  void observe(const Datagram& datagram, bool newest, const std::optional<Challenge>& echo, const Entropy& entropy);

  [[nodiscard]] const Route& route() const noexcept { return route_; }
  // The address under test, if there is one.
  [[nodiscard]] std::optional<Probe>& probe() noexcept { return probe_; }

 private:
  Route route_;
  std::optional<Probe> probe_;
};

}  // namespace tactus
