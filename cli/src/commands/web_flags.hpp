#pragma once

#include <tactus/server_options.hpp>

#include "options/options.hpp"

namespace tactus {

// The gateway's. They store into what they are given.
[[nodiscard]] std::vector<Option> web_options(WebOptions& web);
// Throws std::invalid_argument for a flag that needs another.
void check_web_flags(const WebOptions& web);

}  // namespace tactus
