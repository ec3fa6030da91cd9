#include "recording/splice.hpp"

#include <fmt/core.h>

#include "commands/commands.hpp"
#include "platform/files.hpp"
#include "recording/replayer.hpp"

namespace tactus {
namespace {

struct SpliceFlags {
  std::vector<std::string> parts;
  std::string output;
};

int splice(const SpliceFlags& flags) {
  if (flags.parts.empty() || flags.output.empty()) throw std::invalid_argument{"splice needs its PARTs and --output"};
  std::vector<RecordingPart> parts;
  parts.reserve(flags.parts.size());
  for (const auto& path : flags.parts) parts.push_back({path, read_whole_file(path)});
  const auto whole = splice_recordings(parts);
  auto error = create_file(flags.output);
  if (!error) error = append_to_file(flags.output, whole);
  if (error) throw std::runtime_error{"cannot write " + quote(flags.output) + ": " + error.message()};
  const auto blocks = read_blocks(whole).blocks;
  const auto ending = blocks.back().type == BlockType::end ? decode_goodbye(blocks.back().payload) : std::nullopt;
  fmt::print("ticks {} to {}, {}\n", blocks.front().tick, blocks.back().tick,
             ending ? "ended with " + std::string{name_of(ending->reason)} : "cut off before its room closed");
  return exit_done;
}

}  // namespace

Subcommand splice_command() {
  const auto flags = std::make_shared<SpliceFlags>();
  return {
      "splice",
      "Make one recording of a match that was handed over",
      "",
      {{"parts", "PART", "", "What each server recorded, in any order",
        [flags = flags.get()](const std::string& path) { flags->parts.push_back(path); }, Option::Arity::positionals},
       {"output", "FILE", "", "The new recording, which must not exist", take_text(flags->output)}},
      [flags] { return splice(*flags); }};
}

}  // namespace tactus
