#pragma once

#include <fmt/chrono.h>

#include <chrono>
#include <string>

namespace tactus {

// As in RFC 3339, to the millisecond.
[[nodiscard]] inline std::string utc_text(std::chrono::system_clock::time_point time) {
  const auto rounded = std::chrono::floor<std::chrono::milliseconds>(time);
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(rounded)),
                     rounded.time_since_epoch().count() % 1000);
}

}  // namespace tactus
