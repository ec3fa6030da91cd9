#include <fmt/core.h>

#include <filesystem>

#include <tactus/run.hpp>

#include "commands/commands.hpp"
#include "transport/packet.hpp"

namespace tactus {

int run(const std::vector<GameType>& games, int argc, const char* const* argv) {
  const auto complain = [&](const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", std::filesystem::path{argc > 0 ? *argv : "tactus"}.filename().string(),
               error.what());
  };
  try {
    if (games.empty()) throw std::invalid_argument{"tactus::run needs at least one game"};
    const std::vector commands{serve_command(games), bots_command(games), demo_command(games),  replay_command(games),
                               check_command(games), token_command(),     keygen_command(),     health_command(),
                               diff_command(games),  splice_command(),    schema_command(games)};
    auto version = fmt::format("tactus {} (protocol {})", TACTUS_VERSION, protocol_version);
    for (const auto& game : games) version += fmt::format("\n{} {}", game.name, game.version);
    const auto* command = read_command_line(commands, version, argc, argv);
    const int code = command != nullptr ? command->run() : exit_done;
    if (std::fflush(stdout) != 0) throw std::system_error{errno, std::generic_category(), "cannot write the output"};
    return code;
  } catch (const std::invalid_argument& error) {
    complain(error);
    return exit_misuse;
  } catch (const std::exception& error) {
    complain(error);
    return exit_failed;
  }
}

}  // namespace tactus
