#pragma once

#include "util/bytes.hpp"

namespace tactus {

// One Zstandard frame, with its size and a checksum. Too slow for a tick thread.
[[nodiscard]] Buffer compress_state(Bytes state);

// Throws std::runtime_error for damage, or for a state over max_state_bytes.
[[nodiscard]] Buffer decompress_state(Bytes packed);

}  // namespace tactus
