#pragma once

#include <optional>
#include <string_view>

#include <tactus/log.hpp>

namespace tactus {

// Writes each entry to stderr as one time-stamped line. Safe from any thread, and never waits for the reader.
struct Log {
  void operator()(const LogEntry& entry) const;
  // Before the process ends. It waits for a second at most.
  static void flush();

  LogLevel least = LogLevel::info;
  bool json = false;
};

[[nodiscard]] std::string_view log_level_name(LogLevel level) noexcept;
[[nodiscard]] std::optional<LogLevel> parse_log_level(std::string_view text) noexcept;

}  // namespace tactus
