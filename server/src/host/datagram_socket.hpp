#pragma once

#include <optional>

#include "host/datagram.hpp"

namespace tactus {

// A tick thread's way to the network. No call blocks.
class DatagramSocket {
 public:
  virtual ~DatagramSocket() = default;

  // The bytes last until the next call. A datagram over the limit comes cut to one byte more than that.
  [[nodiscard]] virtual std::optional<Datagram> receive() = 0;
  // The bytes that `receive` will give next, if they are at hand; or else none.
  [[nodiscard]] virtual Bytes upcoming() const noexcept = 0;
  // About how many small datagrams can wait.
  [[nodiscard]] virtual std::size_t receive_capacity() const noexcept = 0;

  // May hold the datagram until `flush`.
  virtual void send(const Route& route, Bytes datagram) = 0;
  virtual void flush() = 0;
};

}  // namespace tactus
