#pragma once

#include <memory>

#include <tactus/server.hpp>

#include "command.hpp"

namespace tactus {

// The options of a server, which `serve` and `demo` share.
class ServerFlags {
 public:
  explicit ServerFlags(const std::vector<GameType>& games) : games_{&games} {}

  // They store into this object.
  [[nodiscard]] std::vector<Option> options(const char* listen, const char* admin);
  // Lists what `--set` takes.
  [[nodiscard]] std::string game_help() const;

  // Throws std::invalid_argument for options that do not go together.
  [[nodiscard]] std::unique_ptr<Server> make_server(LogLevel least_logged) const;

  [[nodiscard]] const std::string& game() const noexcept { return game_; }
  [[nodiscard]] const ServerOptions& server() const noexcept { return server_; }

 private:
  const std::vector<GameType>* games_;
  std::string game_;
  std::string mode_;
  std::string threads_;
  ServerOptions server_;
};

// Stops the server. If one of its threads is stuck, says so and ends the process, which cannot unwind beneath it.
void stop_or_exit(Server& server);

}  // namespace tactus
