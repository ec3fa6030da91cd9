#pragma once

#include <vector>

#include <tactus/game.hpp>

#include "options/subcommand.hpp"

namespace tactus {

// The games must outlive the subcommand.
[[nodiscard]] Subcommand serve_command(const std::vector<GameType>& games);
[[nodiscard]] Subcommand demo_command(const std::vector<GameType>& games);
[[nodiscard]] Subcommand bots_command(const std::vector<GameType>& games);
[[nodiscard]] Subcommand replay_command(const std::vector<GameType>& games);
[[nodiscard]] Subcommand check_command(const std::vector<GameType>& games);
[[nodiscard]] Subcommand diff_command(const std::vector<GameType>& games);
[[nodiscard]] Subcommand schema_command(const std::vector<GameType>& games);
[[nodiscard]] Subcommand token_command();
[[nodiscard]] Subcommand splice_command();
[[nodiscard]] Subcommand keygen_command();
[[nodiscard]] Subcommand health_command();

}  // namespace tactus
