#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace tactus {

using Bytes = std::span<const std::uint8_t>;
using MutableBytes = std::span<std::uint8_t>;
using Buffer = std::vector<std::uint8_t>;

[[nodiscard]] inline Bytes as_bytes(std::string_view text) noexcept {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

[[nodiscard]] inline std::string_view as_text(Bytes bytes) noexcept {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Moves as much as fits, and returns how much that was.
inline std::size_t take_front(Bytes& from, MutableBytes into) noexcept {
  const auto size = std::min(from.size(), into.size());
  std::ranges::copy(from.first(size), into.begin());
  from = from.subspan(size);
  return size;
}

}  // namespace tactus
