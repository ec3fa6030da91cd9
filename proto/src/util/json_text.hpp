#pragma once

#include <string>
#include <string_view>

namespace tactus {

// Any bytes as a JSON string. What is not UTF-8 is replaced.
[[nodiscard]] std::string json_text(std::string_view text);

}  // namespace tactus
