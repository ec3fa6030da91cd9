#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tactus {

// Both only before any thread has started. A variable that is not set is empty.
[[nodiscard]] std::string environment(const std::string& variable);
[[nodiscard]] std::vector<std::string> environment_names();

// To the hard limit. The usual soft one is 1,024.
void raise_descriptor_limit() noexcept;

// Not through stdio, whose lock a stalled write would hold, and `exit` would wait for.
void write_standard_error(std::string_view text) noexcept;

}  // namespace tactus
