#include <fmt/core.h>

#include "commands/commands.hpp"
#include "recording/desync_file.hpp"
#include "recording/replayer.hpp"
#include "sim/state_difference.hpp"

namespace tactus {
namespace {

struct DiffFlags {
  std::string path;
  std::string recording;
  std::string part;
  std::size_t values = 10;
};

Buffer recorded_state(const std::string& path, const std::vector<GameType>& games, const Seating& match,
                      std::int64_t tick) {
  Replayer replayer{read_whole_file(path), games};
  if (replayer.setup().origin->seed != match.origin->seed || replayer.setup().room != match.room)
    throw std::runtime_error{quote(path) + " is a recording of another match"};
  replayer.approach(tick);
  while (replayer.simulation().tick() < tick && replayer.step()) {
  }
  if (replayer.simulation().tick() != tick)
    throw std::runtime_error{fmt::format("{} does not have tick {}", quote(path), tick)};
  return replayer.save();
}

void print_part(const PartDifference& part) {
  fmt::print("the part {} differs\n", quote(part.name));
  for (const auto& [place, server, client] : part.values)
    fmt::print("  {}: server {}, client {}\n", place, server, client);
  if (!part.obstacle.empty()) fmt::print("  {}\n", part.obstacle);
}

int diff(const DiffFlags& flags, const std::vector<GameType>& games) {
  if (flags.path.empty()) throw std::invalid_argument{"diff needs a FILE"};
  auto desync = decode_desync_file(read_whole_file(flags.path));
  const auto& setup = desync.setup;
  const auto& game = pick_game(games, setup, desync_format);
  const auto first_tick = desync.client_states.begin()->first;
  if (!flags.recording.empty())
    desync.server_states[first_tick] = recorded_state(flags.recording, games, setup, first_tick);

  const auto& [tick, server_state] = *desync.server_states.begin();
  fmt::print("{} {}, room {}, player {}: the states at tick {}\n", setup.game, setup.game_version, quote(setup.room),
             setup.player, tick);
  if (tick != first_tick)
    fmt::print("the desync began at tick {}; to compare the states there, give the match's --recording\n", first_tick);

  Simulation simulation{game, room_setup(game, setup), setup.features, 0};
  auto parts = compare_states(simulation, server_state, desync.client_states.at(tick), flags.values);
  const auto names = list_names(parts, &PartDifference::name);
  if (!flags.part.empty()) std::erase_if(parts, [&](const PartDifference& part) { return part.name != flags.part; });
  for (const auto& part : parts) print_part(part);
  if (names.empty()) fmt::print("they are equal\n");
  if (parts.empty() && !names.empty())
    fmt::print("no part {} differs; those that do are {}\n", quote(flags.part), names);
  return exit_done;
}

}  // namespace

Subcommand diff_command(const std::vector<GameType>& games) {
  const auto flags = std::make_shared<DiffFlags>();
  return {
      "diff",
      "Show the first values in which a desync's two states differ",
      "",
      {{"file", "FILE", "", "The .desync file that a client wrote", take_text(flags->path), Option::Arity::positional},
       {"recording", "FILE", "", "The match's recording, to compare at the very first bad tick",
        take_text(flags->recording)},
       {"part", "NAME", "", "Show only this part", take_text(flags->part)},
       {"values", "N", default_text(flags->values), "How many values of each part to show",
        take_number<std::size_t>(flags->values, 1, 1'000'000)}},
      [flags, &games] { return diff(*flags, games); }};
}

}  // namespace tactus
