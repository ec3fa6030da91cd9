#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <tactus/limits.hpp>

#include "util/text.hpp"

namespace tactus {

// A name that a tick thread can copy without allocating. A longer text is cut.
class FixedName {
 public:
  FixedName() = default;
  explicit FixedName(std::string_view text) noexcept
      : size_{static_cast<std::uint8_t>(clip_text(text, max_name_bytes).copy(characters_.data(), max_name_bytes))} {}

  [[nodiscard]] std::string_view view() const noexcept { return {characters_.data(), size_}; }

 private:
  std::array<char, max_name_bytes> characters_{};
  std::uint8_t size_ = 0;
};

}  // namespace tactus
