#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace tactus {

// On one line. Names come from players, so bytes that are not UTF-8 are replaced.
template <class Json>
[[nodiscard]] std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace tactus
