#include "util/decimal.hpp"

#include <cstdio>

#include "util/text.hpp"

namespace tactus {

std::string_view write_decimal(DecimalBuffer& buffer, double value) noexcept {
#ifdef __EMSCRIPTEN__
  return write_decimal_by_trial(buffer, value);
#else
  return {buffer.data(),
          std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, std::chars_format::fixed).ptr};
#endif
}

std::string_view write_decimal_by_trial(DecimalBuffer& buffer, double value) noexcept {
  for (int decimals = 0;; ++decimals) {
    const auto size = static_cast<std::size_t>(std::snprintf(buffer.data(), buffer.size(), "%.*f", decimals, value));
    const std::string_view text{buffer.data(), size};
    if (!std::isfinite(value) || parse_number<double>(text) == value) return text;
    // Above a power of two the next double is further off than below it, so a decimal that is not the nearest may do.
    if (buffer[size - 1]++ != '9' && parse_number<double>(text) == value) return text;
  }
}

}  // namespace tactus
