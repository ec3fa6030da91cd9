#pragma once

#include <array>
#include <string_view>

namespace tactus {

// For the longest double, written out in full.
using DecimalBuffer = std::array<char, 352>;

// The shortest decimal text, without an exponent, that reads back as this number.
[[nodiscard]] std::string_view write_decimal(DecimalBuffer& buffer, double value) noexcept;
// The same, slowly, and only in the C locale. A browser uses this, as the tables of std::to_chars would be a fifth of
// its download.
[[nodiscard]] std::string_view write_decimal_by_trial(DecimalBuffer& buffer, double value) noexcept;

}  // namespace tactus
