#pragma once

#include <nlohmann/json.hpp>

#include <stdexcept>

namespace tactus {

// Throws std::invalid_argument, which says where the text goes wrong. Copying a value recurses, so depth is limited.
[[nodiscard]] inline nlohmann::json parse_shallow_json(std::string_view text) try {
  constexpr int max_depth = 64;
  // The parser would take it for the end, and ignore what follows.
  if (text.find('\0') != std::string_view::npos) throw std::invalid_argument{"it has a zero byte"};
  return nlohmann::json::parse(text, [](int depth, auto /*event*/, auto& /*value*/) {
    if (depth > max_depth) throw std::invalid_argument{"it is nested more than 64 deep"};
    return true;
  });
} catch (const nlohmann::json::exception& error) {
  const std::string_view what = error.what();
  throw std::invalid_argument{std::string{what.substr(what.find(' ') + 1, 200)}};
}

}  // namespace tactus
