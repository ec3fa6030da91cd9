#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "util/bytes.hpp"

namespace tactus {

// Announces a saved state to a lockstep client. Its compressed bytes follow as they are, in `state_chunk` messages.
struct StateOffer {
  std::uint8_t epoch = 0;
  std::int64_t tick = 0;
  std::uint32_t chain = 0;
  std::size_t packed_bytes = 0;
  std::int64_t bad_tick = 0;
  std::string bad_part;
  // If not 0, they come as pieces of this size instead, and one empty chunk says that all were acknowledged.
  std::size_t piece_bytes = 0;
};

[[nodiscard]] Buffer encode(const StateOffer& offer);
[[nodiscard]] std::optional<StateOffer> decode_state_offer(Bytes bytes);

}  // namespace tactus
