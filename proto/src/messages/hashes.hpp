#pragma once

#include <optional>
#include <vector>

#include "sim/digest.hpp"
#include "util/bytes.hpp"

namespace tactus {

inline constexpr std::size_t max_hashed_ticks = 200;

// A lockstep client's answer to a desync: the hashes of its state's parts, for ticks in a row.
struct Hashes {
  std::int64_t first_tick = 0;
  std::vector<PartHashes> ticks;
};

[[nodiscard]] Buffer encode(const Hashes& hashes);
[[nodiscard]] std::optional<Hashes> decode_hashes(Bytes bytes);

}  // namespace tactus
