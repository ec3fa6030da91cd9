#include <fmt/core.h>

#include "commands/commands.hpp"
#include "recording/replayer.hpp"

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

}  // namespace

Subcommand replay_command(const std::vector<GameType>& games) {
  const auto path = std::make_shared<std::string>();
  return {"replay",
          "Run a recording again and verify each checksum",
          "",
          {{"file", "FILE", "", "The recording", take_text(*path), Option::Arity::positional}},
          [path, &games] { return replay(*path, games); }};
}

}  // namespace tactus
