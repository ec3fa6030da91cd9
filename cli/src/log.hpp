#pragma once

#include <string_view>

#include <tactus/server_options.hpp>

namespace tactus {

// Writes a time-stamped line to stderr. Safe from any thread.
void write_log(LogLevel level, std::string_view line);

}  // namespace tactus
