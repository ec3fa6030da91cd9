#pragma once

#include <memory>
#include <optional>

#include <tactus/client.hpp>

#include "crypto/primitives.hpp"

namespace tactus {

// All that a client needs from outside: a clock, random bytes, and a way to its server. No call may block.
class Transport {
 public:
  struct Received {
    Bytes bytes;  // until the next call
    TimePoint arrival;
  };

  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  [[nodiscard]] virtual TimePoint now() = 0;
  [[nodiscard]] virtual Entropy entropy() = 0;
  virtual void send(Bytes datagram) = 0;
  [[nodiscard]] virtual std::optional<Received> receive() = 0;

  // Why nothing can be sent at all, or empty.
  [[nodiscard]] virtual std::string fault() const { return {}; }
};

// The real clock and UDP. Throws std::invalid_argument if the address is not HOST:PORT.
[[nodiscard]] std::unique_ptr<Transport> open_udp_transport(const std::string& server);

[[nodiscard]] Client make_client(const ClientOptions& options, std::unique_ptr<Transport> transport);

// One turn of a client's network thread, and how often it takes one. For a client that was made without a real thread.
void exchange_as_network_thread(Client& client);
inline constexpr Duration network_thread_interval = std::chrono::milliseconds{2};

// For a bot that looks at nothing. From now on, snapshots are decrypted and acknowledged, and their records skipped.
void skip_records(Client& client);

// A drill: changes one bit of a lockstep client's state after its next step, and returns the tick of that step.
// Nothing if the client is not simulating.
std::optional<std::int64_t> corrupt_simulation(Client& client);

}  // namespace tactus
