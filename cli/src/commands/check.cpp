#include <fmt/core.h>

#include <tactus/server_options.hpp>

#include "check/determinism.hpp"
#include "commands/commands.hpp"
#include "commands/game_flags.hpp"
#include "schema/schema_rules.hpp"

namespace tactus {
namespace {

struct CheckFlags {
  GameFlags game;
  CheckOptions check;
};

int check(CheckFlags& flags) {
  const auto& game = flags.game.type();
  if (const auto fault = find_fault(game.schema)) throw std::invalid_argument{"the game's schema is wrong: " + *fault};
  if (!game.saves) throw std::runtime_error{"the game " + game.name + " has no save and load"};
  flags.check.setup.room = "check";
  flags.check.setup.options = {game.options, flags.game.values};

  const auto failure = check_determinism(game, flags.check);
  if (!failure) {
    fmt::print("{} is deterministic, and its save and load are complete\n", game.name);
    return exit_done;
  }
  fmt::print("{} first differs at tick {}{}\n{}\n", game.name, failure->tick,
             failure->part.empty() ? ", outside its saved state" : ", in the part " + quote(failure->part),
             failure->explanation);
  return exit_failed;
}

}  // namespace

Subcommand check_command(const std::vector<GameType>& games) {
  const auto flags = std::make_shared<CheckFlags>(CheckFlags{GameFlags{games}, {}});
  auto& setup = flags->check.setup;
  auto options = flags->game.options();
  options.insert(
      options.end(),
      {
          {"ticks", "N", default_text(flags->check.ticks), "How long to play",
           take_number<std::int64_t>(flags->check.ticks, 2, 1'000'000)},
          {"seed", "N", "1", "Seeds the match and its bots", take_seed(setup.seed)},
          {"tick-rate", "RATE", default_text(setup.rate), "Ticks a second of game time", take_rate(setup.rate)},
          {"room-size", "N", default_text(ServerOptions{}.room_size), "Players",
           take_number<std::size_t>(setup.room_size, 1, max_room_size)},
          {"match", "JSON", "", "The match claims", take_text(setup.match)},
          {"player-claims", "JSON", "", "The player claims of every join", take_text(flags->check.player_claims)},
      });
  return {"check", "Test a game for determinism, and its save and load", flags->game.help(), std::move(options),
          [flags] { return check(*flags); }};
}

}  // namespace tactus
