#pragma once

#include <optional>

#include "features/features.hpp"
#include "packets/checksum.hpp"
#include "transport/packet.hpp"

namespace tactus {

// The body of a client's packet, after its acknowledgements. Its inputs and its fragments of the reliable stream have
// codecs of their own, which the caller supplies.
struct ClientPacket {
  std::optional<Challenge> echo;
  bool leaving = false;
  std::optional<Checksum> checksum;
  bool has_inputs = false;
  bool has_seating = false;  // which inputs imply
  // By negotiation. Both wrap.
  std::uint16_t clock_ms = 0;
  std::optional<std::uint16_t> commands_sent;  // while any is unconfirmed

  bool operator==(const ClientPacket&) const = default;
};

template <class WriteInputs, class WriteFragments>
void write_client_packet(BitWriter& out, const ClientPacket& packet, WriteInputs write_inputs,
                         WriteFragments write_fragments, Features features = {}) {
  if (out.flag(packet.echo.has_value())) out.bytes(*packet.echo);
  out.flag(packet.leaving);
  if (features.has(Feature::one_way_delay)) out.bits(packet.clock_ms, 16);
  if (features.has(Feature::timed_commands) && out.flag(packet.commands_sent.has_value()))
    out.bits(*packet.commands_sent, 16);
  if (out.flag(packet.checksum.has_value())) write_checksum(out, *packet.checksum);
  if (out.flag(packet.has_inputs)) {
    write_inputs();
  } else {
    out.flag(packet.has_seating);
  }
  write_fragments();
}

template <class ReadInputs, class ReadFragments>
[[nodiscard]] ClientPacket read_client_packet(BitReader& in, std::int64_t near_tick, ReadInputs read_inputs,
                                              ReadFragments read_fragments, Features features = {}) {
  ClientPacket packet;
  if (in.flag()) in.bytes(packet.echo.emplace());
  packet.leaving = in.flag();
  if (features.has(Feature::one_way_delay)) packet.clock_ms = static_cast<std::uint16_t>(in.bits(16));
  if (features.has(Feature::timed_commands) && in.flag())
    packet.commands_sent = static_cast<std::uint16_t>(in.bits(16));
  if (in.flag()) packet.checksum = read_checksum(in, near_tick);
  packet.has_inputs = in.flag();
  if (packet.has_inputs) read_inputs();
  packet.has_seating = packet.has_inputs || in.flag();
  read_fragments();
  return packet;
}

}  // namespace tactus
