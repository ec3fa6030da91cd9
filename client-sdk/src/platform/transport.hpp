#pragma once

#include <memory>
#include <optional>
#include <string>

#include <tactus/time.hpp>

#include "crypto/primitives.hpp"

namespace tactus {

// All that a client needs from outside: a clock, random bytes, and a way to its server. No call may block.
class Transport {
 public:
  struct Received {
    Bytes bytes;  // until the next call
    TimePoint arrival;
    std::size_t address = 0;  // which of the server's it came from
  };

  // As a Received's address.
  static constexpr std::size_t from_heir = UINT32_MAX;

  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  [[nodiscard]] virtual TimePoint now() = 0;
  // As a WorkClock.
  [[nodiscard]] virtual TimePoint work_time(std::uint64_t /*steps*/) { return now(); }
  [[nodiscard]] virtual Entropy entropy() = 0;
  virtual void send(Bytes datagram) = 0;
  [[nodiscard]] virtual std::optional<Received> receive() = 0;

  // A server's name may have several addresses. Datagrams go to all of them until one is kept.
  virtual void try_all_addresses() {}
  virtual void keep_address(std::size_t /*address*/) {}

  // A second server, which the room may move to. It replaces the last such. False unless its address is as a
  // Redirect's.
  [[nodiscard]] virtual bool open_heir(const std::string& address) = 0;
  virtual void send_to_heir(Bytes datagram) = 0;
  // It becomes the only server.
  virtual void change_to_heir() = 0;

  // Why nothing can be sent at all, or empty.
  [[nodiscard]] virtual std::string fault() const { return {}; }
};

// The real clock and UDP. Throws std::invalid_argument if the address is not HOST:PORT.
[[nodiscard]] std::unique_ptr<Transport> open_udp_transport(const std::string& server);

}  // namespace tactus
