#include "session/checked_options.hpp"

#include <filesystem>
#include <stdexcept>

#include "platform/file_system.hpp"
#include "util/text.hpp"

namespace tactus {

using namespace std::chrono_literals;

const ClientOptions& checked_options(const ClientOptions& options) {
  for (const auto& [name, span] : {std::pair{"max_extrapolation", options.max_extrapolation},
                                   {"max_rollback", options.max_rollback},
                                   {"input_delay", options.input_delay}}) {
    if (span < 0s || span > 1s) throw std::invalid_argument{name + std::string{" must be from 0 to 1 s"}};
  }
  if (options.starvation_cost < 1ms || options.starvation_cost > 1s)
    throw std::invalid_argument{"starvation_cost must be from 1 ms to 1 s"};
  if (options.replay_time < 0s || options.replay_time > 1min)
    throw std::invalid_argument{"replay_time must be from 0 to 60 s"};
  if (options.correction_time < 0s) throw std::invalid_argument{"correction_time must not be negative"};
  if (options.reconnect_time < 0s) throw std::invalid_argument{"reconnect_time must not be negative"};
  std::error_code error;
  if (has_file_system && !options.desync_folder.empty())
    std::filesystem::create_directories(options.desync_folder, error);
  if (error)
    throw std::invalid_argument{"the desync folder " + quote(options.desync_folder) +
                                " cannot be made: " + error.message()};
  return options;
}

}  // namespace tactus
