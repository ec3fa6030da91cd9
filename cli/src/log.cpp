#include "log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace tactus {

void write_log(LogLevel level, std::string_view line) {
  static const auto logger = [] {
    auto made = std::make_shared<spdlog::logger>("tactus", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
    return made;
  }();
  constexpr std::array levels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  logger->log(levels[static_cast<std::size_t>(level)], spdlog::string_view_t{line.data(), line.size()});
}

}  // namespace tactus
