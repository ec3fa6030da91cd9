#pragma once

#include <memory>

#include <tactus/random.hpp>

#include "crypto/primitives.hpp"

namespace tactus {

// Repeatable, and so no secret. Only for simulations.
[[nodiscard]] inline Entropy seeded_entropy(std::uint64_t seed) {
  return [random = std::make_shared<Random>(seed)](MutableBytes into) {
    for (auto& byte : into) byte = static_cast<std::uint8_t>(random->next());
  };
}

}  // namespace tactus
