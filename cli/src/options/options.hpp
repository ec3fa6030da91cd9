#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <tactus/time.hpp>

#include "util/text.hpp"

namespace tactus {

// One option of a subcommand, wherever its value comes from: a flag, the environment or the config file.
struct Option {
  // A list is one value with commas, which a config file may also give as an array.
  enum class Arity : std::uint8_t { flag, one, list, many, positional, positionals };

  [[nodiscard]] bool is_positional() const noexcept { return arity >= Arity::positional; }
  [[nodiscard]] bool takes_many() const noexcept { return arity == Arity::many || arity == Arity::positionals; }

  std::string name;  // without dashes
  std::string placeholder;
  std::string fallback;  // taken when no source gives a value; empty for none
  std::string help;
  // Checks and stores a value. Throws std::invalid_argument, whose text follows the option's name: "must be ...".
  std::function<void(const std::string&)> take;
  Arity arity = Arity::one;
};

using Take = decltype(Option::take);

// A default is stated once, in the struct that the option is stored in. These give it as a user would type it.
template <class Number>
[[nodiscard]] std::string default_text(Number number) {
  return number_text(static_cast<double>(number));
}
[[nodiscard]] inline std::string default_text(Duration span) { return number_text(to_seconds(span)); }
[[nodiscard]] inline std::string default_text(Rate rate) { return number_text(rate.hertz()); }

// Stores what `parse` makes of a value, or says what is allowed when it makes nothing.
template <class Target, class Parse>
[[nodiscard]] Take take(Target& target, std::string allowed, Parse parse) {
  return [&target, allowed = std::move(allowed), parse](const std::string& text) {
    const auto value = parse(text);
    if (!value) throw std::invalid_argument{"must be " + allowed + ", not " + quote(text)};
    target = *value;
  };
}

template <class Number, class Target>
[[nodiscard]] Take take_number(Target& target, Number min, Number max) {
  const auto show = [](Number bound) { return number_text(static_cast<double>(bound)); };
  const std::string kind = std::is_integral_v<Number> ? "a whole number" : "a number";
  return take(target, kind + " from " + show(min) + " to " + show(max), [min, max](const std::string& text) {
    const auto value = parse_number<Number>(text);
    return value && *value >= min && *value <= max ? value : std::nullopt;
  });
}

// Reads "90", "1.5", "400ms", "90s", "15m", "2h" or "7d".
[[nodiscard]] std::optional<Duration> parse_seconds(std::string_view text);

template <class Target>
[[nodiscard]] Take take_seconds(Target& target, double min, double max) {
  return take(target, "from " + number_text(min) + " to " + number_text(max) + " seconds",
              [min, max](const std::string& text) {
                const auto span = parse_seconds(text);
                return span && to_seconds(*span) >= min && to_seconds(*span) <= max ? span : std::nullopt;
              });
}

template <class Target>
[[nodiscard]] Take take_rate(Target& target) {
  return take(target, "a rate from 1 to 1000, such as 60, 59.94 or 60000/1001", Rate::parse);
}

[[nodiscard]] std::size_t edit_distance(std::string_view from, std::string_view to);

// The name among these, of which there must be one, that is most like the given one.
template <class Named>
[[nodiscard]] const std::string& nearest(const std::vector<Named>& entries, std::string_view name) {
  return std::ranges::min_element(entries, {}, [&](const Named& entry) { return edit_distance(name, entry.name); })
      ->name;
}

[[nodiscard]] Take take_seed(std::uint64_t& target);
[[nodiscard]] Take take_text(std::string& target);
[[nodiscard]] Take take_address(std::string& target);
[[nodiscard]] Take take_choice(std::string& target, std::vector<std::string> choices);
[[nodiscard]] Take take_key_file(std::vector<std::string>& keys);
// On stderr. A server logs the same by itself.
void warn_of_key_comments(const std::vector<std::string>& keys);
[[nodiscard]] Option flag(std::string name, std::string help, bool& target);

}  // namespace tactus
