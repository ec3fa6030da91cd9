#include "options/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include <tactus/token.hpp>

#include "crypto/jwt.hpp"
#include "net/address.hpp"

namespace tactus {

std::optional<Duration> parse_seconds(std::string_view text) {
  using Unit = std::pair<std::string_view, double>;
  constexpr auto units = std::to_array<Unit>({{"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86'400}, {"", 1}});
  const auto [suffix, seconds] =
      *std::ranges::find_if(units, [&](const Unit& unit) { return text.ends_with(unit.first); });
  text.remove_suffix(suffix.size());
  const auto number = parse_number<double>(text);
  if (!number) return std::nullopt;
  // Whatever is clamped here is far outside every option's range.
  return from_seconds(std::clamp(*number * seconds, -1e9, 1e9));
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    auto diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const auto replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal = std::exchange(row[column], std::min({replaced, row[column] + 1, row[column - 1] + 1}));
    }
  }
  return row.back();
}

Take take_seed(std::uint64_t& target) {
  return take(target, "a whole number that is not negative", parse_number<std::uint64_t>);
}

Take take_text(std::string& target) {
  return [&target](const std::string& text) { target = text; };
}

Take take_address(std::string& target) {
  return take(target, "HOST:PORT, such as 127.0.0.1:7777 or [::1]:7777",
              [](const std::string& text) { return parse_address(text) ? std::optional{text} : std::nullopt; });
}

Take take_choice(std::string& target, std::vector<std::string> choices) {
  auto allowed = fmt::format("{}{}", choices.size() > 1 ? "one of " : "", fmt::join(choices, ", "));
  return take(target, std::move(allowed), [choices = std::move(choices)](const std::string& text) {
    return std::ranges::find(choices, text) != choices.end() ? std::optional{text} : std::nullopt;
  });
}

Take take_key_file(std::vector<std::string>& keys) {
  return [&keys](const std::string& path) {
    try {
      keys = read_key_file(path);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument{std::string{"is of no use: "} + error.what()};
    }
  };
}

void warn_of_key_comments(const std::vector<std::string>& keys) {
  if (std::ranges::any_of(keys, seems_to_end_in_a_comment)) fmt::print(stderr, "warning: {}\n", key_comment_warning);
}

Option flag(std::string name, std::string help, bool& target) {
  const auto parse = [](const std::string& given) -> std::optional<bool> {
    const auto text = lower_case(given);
    if (text == "true" || text == "1" || text == "yes" || text == "on") return true;
    if (text == "false" || text == "0" || text == "no" || text == "off") return false;
    return std::nullopt;
  };
  return {.name = std::move(name),
          .help = std::move(help),
          .take = take(target, "true or false", parse),
          .arity = Option::Arity::flag};
}

}  // namespace tactus
