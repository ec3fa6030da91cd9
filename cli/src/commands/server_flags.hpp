#pragma once

#include <memory>

#include <tactus/server.hpp>

#include "commands/commands.hpp"
#include "commands/game_flags.hpp"
#include "util/log.hpp"

namespace tactus {

// The options of a server, which `serve` and `demo` share.
class ServerFlags {
 public:
  explicit ServerFlags(const std::vector<GameType>& games, ServerOptions defaults = {},
                       LogLevel log_level = LogLevel::info)
      : game_{games}, log_level_{log_level}, server_{std::move(defaults)} {}

  // They store into this object.
  [[nodiscard]] std::vector<Option> options();

  // Those that concern a backend, which only `serve` has.
  [[nodiscard]] std::vector<Option> backend_options();

  // Throws std::invalid_argument for options that do not go together.
  [[nodiscard]] std::unique_ptr<Server> make_server() const;
  [[nodiscard]] Log log() const { return {log_level_, log_format_ == "json"}; }
  // Empty if there is none.
  [[nodiscard]] const std::string& key_file() const noexcept { return key_file_; }

  [[nodiscard]] const std::string& backend_key_file() const noexcept { return backend_key_file_; }
  [[nodiscard]] const GameFlags& game() const noexcept { return game_; }
  [[nodiscard]] const ServerOptions& server() const noexcept { return server_; }

 private:
  GameFlags game_;
  std::string key_file_;
  std::string backend_key_file_;
  std::string log_format_ = "text";
  LogLevel log_level_;
  ServerOptions server_;
};

// Stops the server, and then calls `after`. If one of its threads is stuck, says so and ends the process, which cannot
// unwind beneath it.
void stop_or_exit(
    Server& server, const Log& log, const std::function<void()>& after = [] {});

}  // namespace tactus
