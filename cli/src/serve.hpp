#pragma once

#include <memory>

#include <tactus/server.hpp>

#include "command.hpp"
#include "game_flags.hpp"

namespace tactus {

// The options of a server, which `serve` and `demo` share.
class ServerFlags {
 public:
  explicit ServerFlags(const std::vector<GameType>& games) : game_{games} {}

  // They store into this object.
  [[nodiscard]] std::vector<Option> options(const char* listen, const char* admin);

  // Throws std::invalid_argument for options that do not go together.
  [[nodiscard]] std::unique_ptr<Server> make_server(LogLevel least_logged) const;

  [[nodiscard]] const GameFlags& game() const noexcept { return game_; }
  [[nodiscard]] const ServerOptions& server() const noexcept { return server_; }

 private:
  GameFlags game_;
  std::string threads_;
  ServerOptions server_;
};

// Stops the server. If one of its threads is stuck, says so and ends the process, which cannot unwind beneath it.
void stop_or_exit(Server& server);

}  // namespace tactus
