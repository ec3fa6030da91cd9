#pragma once

#include <optional>

#include <tactus/reason.hpp>

#include "packets/tick_header.hpp"
#include "transport/packet.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// The body of a server's packet, after its acknowledgements. The caller supplies the codec of its fragments of the
// reliable stream, and carries on with the state, if there is one.
struct ServerPacket {
  std::optional<Challenge> challenge;
  std::optional<TickHeader> time;
  bool has_state = false;  // a snapshot's records or sealed frames, which need the time
  // Answers a resume whose seat is gone. It takes the place of a state, in a packet without the time.
  Reason refusal = Reason::none;
  // By negotiation, a Piece follows. It is written as a refusal without a reason.
  bool has_piece = false;

  bool operator==(const ServerPacket&) const = default;
};

template <class WriteFragments>
void write_server_packet(BitWriter& out, const ServerPacket& packet, WriteFragments write_fragments) {
  if (out.flag(packet.challenge.has_value())) out.bytes(*packet.challenge);
  if (out.flag(packet.time.has_value())) write_tick_header(out, *packet.time);
  write_fragments();
  const bool has_reason = packet.refusal != Reason::none || packet.has_piece;
  out.flag(packet.has_state || has_reason);
  if (has_reason) out.bits(static_cast<std::uint16_t>(packet.refusal), 16);
}

// Without fragments.
inline void write_server_packet(BitWriter& out, const ServerPacket& packet) {
  write_server_packet(out, packet, [&] { ReliableSender::write_none(out); });
}

template <class ReadFragments>
[[nodiscard]] ServerPacket read_server_packet(BitReader& in, std::int64_t near_tick, ReadFragments read_fragments) {
  ServerPacket packet;
  if (in.flag()) in.bytes(packet.challenge.emplace());
  if (in.flag()) packet.time = read_tick_header(in, near_tick);
  read_fragments();
  if (!in.flag()) return packet;

  packet.has_state = packet.time.has_value();
  if (packet.has_state) return packet;
  packet.refusal = static_cast<Reason>(in.bits(16));
  packet.has_piece = packet.refusal == Reason::none;
  return packet;
}

}  // namespace tactus
