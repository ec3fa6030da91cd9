#pragma once

#include <atomic>
#include <cstdint>

#include "sim/state_compression.hpp"

namespace tactus {

// A saved state on its way to lockstep clients. The tick thread fills it, and another thread packs it.
struct StateCapture {
  void pack() {
    bytes = compress_state(bytes);
    packed.store(true, std::memory_order_release);
  }

  std::int64_t tick = 0;
  std::uint32_t chain = 0;
  Buffer bytes;  // the tick thread leaves them alone until they are packed
  std::atomic<bool> packed = false;
};

}  // namespace tactus
