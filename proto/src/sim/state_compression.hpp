#pragma once

#include <memory>
#include <optional>

#include "util/bytes.hpp"

struct ZSTD_DCtx_s;

namespace tactus {

// One Zstandard frame, with its size and a checksum. Too slow for a tick thread.
[[nodiscard]] Buffer compress_state(Bytes state);

// Throws std::runtime_error for damage, or for a state over max_state_bytes.
[[nodiscard]] Buffer decompress_state(Bytes packed);

// The same, a little at a time as the bytes arrive.
class StateDecompressor {
 public:
  StateDecompressor();

  // Goes on for at most `max_bytes` of the state. `packed` is all that has arrived, from the start, and `is_all` says
  // that no more will. Returns the state once it is whole.
  [[nodiscard]] std::optional<Bytes> advance(Bytes packed, bool is_all, std::size_t max_bytes);

 private:
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
  std::optional<std::size_t> size_;
  Buffer state_;
  std::size_t used_ = 0;
  std::size_t made_ = 0;
  bool finished_ = false;
};

}  // namespace tactus
