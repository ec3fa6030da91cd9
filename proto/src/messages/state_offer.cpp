#include "messages/state_offer.hpp"

#include <tactus/limits.hpp>

#include "messages/protobuf.hpp"

namespace tactus {
namespace {

// So that a receiver's list of the pieces stays short.
constexpr std::size_t min_piece_bytes = 256;

}  // namespace

Buffer encode(const StateOffer& offer) {
  wire::StateOffer out;
  out.set_epoch(offer.epoch);
  out.set_tick(static_cast<std::uint64_t>(offer.tick));
  out.set_chain(offer.chain);
  out.set_packed_bytes(static_cast<std::uint32_t>(offer.packed_bytes));
  out.set_bad_tick(static_cast<std::uint64_t>(offer.bad_tick));
  out.set_bad_part(offer.bad_part);
  out.set_piece_bytes(static_cast<std::uint32_t>(offer.piece_bytes));
  return serialise(out);
}

std::optional<StateOffer> decode_state_offer(Bytes bytes) {
  wire::StateOffer in;
  // Compression can add a little.
  if (!parse(in, bytes) || in.packed_bytes() == 0 || in.packed_bytes() > 2 * max_state_bytes) return std::nullopt;
  if (in.piece_bytes() != 0 && in.piece_bytes() < min_piece_bytes) return std::nullopt;
  return StateOffer{static_cast<std::uint8_t>(in.epoch()),
                    static_cast<std::int64_t>(in.tick()),
                    in.chain(),
                    in.packed_bytes(),
                    static_cast<std::int64_t>(in.bad_tick()),
                    in.bad_part(),
                    in.piece_bytes()};
}

}  // namespace tactus
