// The commands that run a game without a network: replay and check.
#include <fmt/core.h>

#include "commands/game_flags.hpp"
#include "determinism.hpp"
#include "options/subcommand.hpp"
#include "recording/replayer.hpp"
#include "schema_rules.hpp"

namespace tactus {
namespace {

int replay(const std::string& path, const std::vector<GameType>& games) {
  if (path.empty()) throw std::invalid_argument{"replay needs a FILE"};
  Replayer replayer{read_whole_file(path), games};
  while (replayer.step()) {
  }

  const auto& setup = replayer.setup();
  const auto ticks = replayer.last_tick() - setup.tick;
  fmt::print("{} {}, room {}: {} ticks ({:.1f} s), every checksum verified\n", setup.game, setup.game_version,
             quote(setup.room), ticks, static_cast<double>(ticks) / setup.tick_rate.hertz());
  if (const auto& ending = replayer.ending()) {
    fmt::print("ended with {}{}\n", name_of(ending->reason), ending->text.empty() ? "" : ": " + quote(ending->text));
  } else {
    const auto cut = replayer.cut_at();
    fmt::print("cut off{} before its room closed; played to its last whole block\n",
               cut ? fmt::format(" at byte {}", *cut) : "");
  }
  fmt::print("final hash {:016x}\n", replayer.hash());
  return exit_done;
}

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

Subcommand replay_command(const std::vector<GameType>& games) {
  const auto path = std::make_shared<std::string>();
  return {"replay",
          "Run a recording again and verify each checksum",
          "",
          {{"file", "FILE", "", "The recording", take_text(*path), Option::Arity::positional}},
          [path, &games] { return replay(*path, games); }};
}

Subcommand check_command(const std::vector<GameType>& games) {
  const auto flags = std::make_shared<CheckFlags>(CheckFlags{GameFlags{games}, {}});
  auto& setup = flags->check.setup;
  auto options = flags->game.options();
  options.insert(
      options.end(),
      {
          {"ticks", "N", "1200", "How long to play", take_number<std::int64_t>(flags->check.ticks, 2, 1'000'000)},
          {"seed", "N", "1", "Seeds the match and its bots", take_seed(setup.seed)},
          {"tick-rate", "RATE", "60", "Ticks a second of game time", take_rate(setup.rate)},
          {"room-size", "N", "10", "Players", take_number<std::size_t>(setup.room_size, 1, max_room_size)},
          {"match", "JSON", "", "The match claims", take_text(setup.match)},
          {"player-claims", "JSON", "", "The player claims of every join", take_text(flags->check.player_claims)},
      });
  return {"check", "Test a game for determinism, and its save and load", flags->game.help(), std::move(options),
          [flags] { return check(*flags); }};
}

}  // namespace tactus
