#pragma once

#include <charconv>
#include <cmath>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <tactus/limits.hpp>

namespace tactus {

// As std::from_chars, which libc++ lacks for doubles.
[[nodiscard]] std::from_chars_result read_number(std::string_view text, double& value) noexcept;
template <std::integral Number>
[[nodiscard]] std::from_chars_result read_number(std::string_view text, Number& value) noexcept {
  return std::from_chars(text.data(), text.data() + text.size(), value);
}

// The finite number that is the whole of the text, in any locale.
template <class Number>
[[nodiscard]] std::optional<Number> parse_number(std::string_view text) noexcept {
  Number value{};
  const auto [end, error] = read_number(text, value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  if constexpr (std::is_floating_point_v<Number>) {
    if (!std::isfinite(value)) return std::nullopt;
  }
  return value;
}

// Whether it can name a room, a player, a message or a save.
[[nodiscard]] constexpr bool is_name(std::string_view text) noexcept {
  return !text.empty() && text.size() <= max_name_bytes && text.find('\0') == std::string_view::npos;
}

// The shortest decimal text, without an exponent, that reads back as this number.
[[nodiscard]] std::string number_text(double value);

// The longest start of the text that fits and ends between two UTF-8 characters.
[[nodiscard]] std::string_view clip_text(std::string_view text, std::size_t max_bytes) noexcept;

// The text in double quotes, with quotes and control characters escaped, so it is safe in a log line or a terminal.
[[nodiscard]] std::string quote(std::string_view text);

// The text without a byte-order mark or white space around it.
[[nodiscard]] std::string_view trim(std::string_view text) noexcept;

// Only A to Z are changed, whatever the locale.
[[nodiscard]] std::string lower_case(std::string_view text);

// "a, b, c"
template <class Range, class Name>
[[nodiscard]] std::string list_names(const Range& items, Name name_of) {
  std::string list;
  for (const auto& item : items) list.append(list.empty() ? "" : ", ").append(item.*name_of);
  return list;
}

}  // namespace tactus
