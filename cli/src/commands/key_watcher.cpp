#include "commands/key_watcher.hpp"

#include <stdexcept>
#include <utility>

#include <tactus/token.hpp>

namespace tactus {

void KeyWatcher::check(Server& server) try {
  // A pipe, as from a shell's <(...), can be read only once.
  if (std::error_code ignored; path_.empty() || std::filesystem::is_other(path_, ignored)) return;
  auto keys = read_key_file(path_);
  if (std::exchange(fault_, {}).empty() && keys == keys_) return;
  (server.*set_)(keys);
  keys_ = std::move(keys);
  log_({.message = "keys reloaded", .fields = {{"count", static_cast<double>(keys_.size())}}});
} catch (const std::invalid_argument& error) {
  if (std::exchange(fault_, error.what()) != error.what())
    log_({LogLevel::error, "keeping the old keys", {{"error", fault_}}});
}

}  // namespace tactus
