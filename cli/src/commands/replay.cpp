#include <fmt/core.h>

#include "commands/commands.hpp"
#include "recording/checkpoint.hpp"
#include "recording/replayer.hpp"
#include "util/json.hpp"

namespace tactus {
namespace {

struct ReplayFlags {
  std::string path;
  bool json = false;
  bool require_complete = false;
};

// How far a recording bore scrutiny.
struct Verdict {
  std::optional<Replayer> replayer;  // none if the file does not open
  bool verified = false;
  bool crash_repeated = false;
  std::uint64_t final_hash = 0;
  std::string error;
};

void judge_recording(const ReplayFlags& flags, const std::vector<GameType>& games, Verdict& verdict) try {
  auto& replayer = verdict.replayer.emplace(read_whole_file(flags.path), games);
  replayer.verify();
  verdict.verified = true;
  verdict.final_hash = replayer.hash();
  const auto& ending = replayer.ending();
  if (ending && ending->reason == Reason::room_crashed) replayer.repeat_crash();
  if (!ending && flags.require_complete) verdict.error = "the recording is cut off before its room closed";
} catch (const GameThrew& error) {
  verdict.crash_repeated = verdict.verified;
  verdict.error = error.what();
} catch (const std::runtime_error& error) {
  verdict.error = error.what();
}

std::int64_t ticks_of(const Replayer& replayer) { return replayer.last_tick() - replayer.setup().tick; }
double seconds_of(const Replayer& replayer) {
  return static_cast<double>(ticks_of(replayer)) / replayer.setup().tick_rate.hertz();
}

// What a file claims of its ending is given only once the game has borne it out.
void print_verdict_as_json(const Verdict& verdict) {
  nlohmann::ordered_json object{{"verified", verdict.verified},
                                {"complete", verdict.replayer && verdict.replayer->ending()}};
  if (const auto& replayer = verdict.replayer) {
    const auto& setup = replayer->setup();
    object.update({{"game", setup.game},
                   {"version", setup.game_version},
                   {"room", setup.room},
                   {"ticks", ticks_of(*replayer)},
                   {"seconds", seconds_of(*replayer)}});
    if (const auto cut = replayer->cut_at()) object["cut_at_byte"] = *cut;
    if (const auto& ending = replayer->ending(); ending && verdict.verified) {
      object["reason"] = name_of(ending->reason);
      if (ending->reason == Reason::match_over) object["result"] = ending->text;
      if (ending->reason == Reason::room_crashed) object["crash_repeated"] = verdict.crash_repeated;
    }
    if (verdict.verified) object["final_hash"] = fmt::format("{:016x}", verdict.final_hash);
  }
  if (!verdict.error.empty()) object["error"] = verdict.error;
  fmt::print("{}\n", json_line(object));
}

void print_verdict(const Verdict& verdict) {
  if (!verdict.verified) return;
  const auto& replayer = *verdict.replayer;
  const auto& setup = replayer.setup();
  fmt::print("{} {}, room {}: {} ticks ({:.1f} s), every checksum verified\n", setup.game, setup.game_version,
             quote(setup.room), ticks_of(replayer), seconds_of(replayer));
  if (const auto& ending = replayer.ending()) {
    fmt::print("ended with {}{}\n", name_of(ending->reason), ending->text.empty() ? "" : ": " + quote(ending->text));
    if (ending->reason == Reason::room_crashed && verdict.error.empty()) fmt::print("the crash did not happen again\n");
  } else {
    const auto cut = replayer.cut_at();
    fmt::print("cut off{} before its room closed; played to its last whole block\n",
               cut ? fmt::format(" at byte {}", *cut) : "");
  }
  fmt::print("final hash {:016x}\n", verdict.final_hash);
}

// It says how far it has come before the last frames, which may well end the process.
int replay_checkpoint(const ReplayFlags& flags, const std::vector<GameType>& games) {
  if (flags.json) throw std::invalid_argument{"--json is for recordings, and not for room images"};
  const auto checkpoint = decode_checkpoint(read_whole_file(flags.path));
  const auto& setup = checkpoint.image.setup;
  const auto& game = pick_game(games, setup, room_image_format);
  Simulation simulation{game, setup_for_image(checkpoint.image, game), setup.features, 0};
  const auto ignore = [](std::int64_t /*tick*/) {};
  if (const auto tick = catch_up(simulation, checkpoint, ignore))
    throw std::runtime_error{fmt::format("by tick {} the game has another state than the room had", *tick)};
  fmt::print("{} {}, room {}: an image of tick {}, and {} ticks after it verified\n", setup.game, setup.game_version,
             quote(setup.room), setup.tick, simulation.tick() - setup.tick);
  if (!checkpoint.last_frames) return exit_done;

  fmt::print("running the last steps before its crash\n");
  static_cast<void>(std::fflush(stdout));
  run_last_frames(simulation, checkpoint, ignore);
  Scene scene{setup.schema};
  simulation.publish(scene);
  fmt::print("the crash did not happen again, by tick {}\n", simulation.tick());
  return exit_done;
}

int replay(const ReplayFlags& flags, const std::vector<GameType>& games) {
  if (flags.path.empty()) throw std::invalid_argument{"replay needs a FILE"};
  if (flags.path.ends_with(".room")) return replay_checkpoint(flags, games);
  Verdict verdict;
  judge_recording(flags, games, verdict);
  (flags.json ? print_verdict_as_json : print_verdict)(verdict);
  if (verdict.error.empty()) return exit_done;
  static_cast<void>(std::fflush(stdout));
  throw std::runtime_error{verdict.error};
}

}  // namespace

Subcommand replay_command(const std::vector<GameType>& games) {
  const auto flags = std::make_shared<ReplayFlags>();
  return {"replay",
          "Run a recording again and verify each checksum",
          "",
          {{"file", "FILE", "", "The recording, or the .room file of a room that was set aside", take_text(flags->path),
            Option::Arity::positional},
           flag("json", "Print the result as one JSON object", flags->json),
           flag("require-complete", "Fail if the recording stops short of its room's end", flags->require_complete)},
          [flags, &games] { return replay(*flags, games); }};
}

}  // namespace tactus
