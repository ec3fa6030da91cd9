#include "peer/peer_messages.hpp"

#include "sim/plain_values.hpp"

namespace tactus::peer {

Buffer encode(const Message& message) { return PlainValues::write("peer", message); }

Message decode(Bytes bytes) try {
  return PlainValues::read<Message>("peer", bytes);
} catch (const std::runtime_error&) {
  throw std::runtime_error{"a message between the two servers is malformed"};
}

}  // namespace tactus::peer
