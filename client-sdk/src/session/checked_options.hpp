#pragma once

#include <tactus/client.hpp>

namespace tactus {

// Throws std::invalid_argument, which names the option that is wrong. Makes the desync folder if it is missing.
[[nodiscard]] const ClientOptions& checked_options(const ClientOptions& options);

}  // namespace tactus
