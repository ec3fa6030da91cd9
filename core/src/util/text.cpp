#include "util/text.hpp"

#include <fast_float/fast_float.h>

#include <array>

#include "util/decimal.hpp"

namespace tactus {

std::from_chars_result read_number(std::string_view text, double& value) noexcept {
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  return {end, error};
}

std::string number_text(double value) {
  DecimalBuffer buffer{};
  return std::string{write_decimal(buffer, value)};
}

std::string_view clip_text(std::string_view text, std::size_t max_bytes) noexcept {
  if (text.size() <= max_bytes) return text;
  const auto continues_a_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; };
  auto end = max_bytes;
  while (end > 0 && continues_a_character(text[end])) --end;
  return text.substr(0, end);
}

std::string quote(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string result = "\"";
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte < 0x20U || byte == 0x7FU) {
      result.append("\\x").append(1, hex[byte >> 4U]).append(1, hex[byte & 0xFU]);
    } else {
      if (character == '"' || character == '\\') result += '\\';
      result += character;
    }
  }
  return result + '"';
}

std::string_view trim(std::string_view text) noexcept {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  constexpr std::string_view space = " \t\r\n";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  const auto first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (auto& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

}  // namespace tactus
