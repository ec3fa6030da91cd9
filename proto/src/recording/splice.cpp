#include "recording/splice.hpp"

#include "recording/replayer.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

struct ReadPart {
  [[nodiscard]] bool has_moved_on() const {
    const auto ending = blocks.back().type == BlockType::end ? decode_goodbye(blocks.back().payload) : std::nullopt;
    return ending && ending->reason == Reason::moved;
  }

  std::string name;
  std::vector<Block> blocks;
  Seating setup;
};

ReadPart read_part(const RecordingPart& part) try {
  auto list = read_blocks(part.file);
  auto setup = read_setup(list, recording_format);
  return {quote(part.name), std::move(list.blocks), std::move(setup)};
} catch (const std::runtime_error& error) {
  throw std::runtime_error{quote(part.name) + ": " + error.what()};
}

void check_joint(const ReadPart& before, const ReadPart& after) {
  if (after.setup.origin->seed != before.setup.origin->seed || after.setup.game != before.setup.game)
    throw std::runtime_error{after.name + " is of another match than " + before.name};
  if (!before.has_moved_on())
    throw std::runtime_error{before.name + " does not end with a hand-over, so " + after.name + " cannot follow it"};
  if (const auto tick = before.blocks.back().tick; after.setup.tick != tick) {
    throw std::runtime_error{before.name + " ends at tick " + std::to_string(tick) + ", and the next part, " +
                             after.name + ", begins at tick " + std::to_string(after.setup.tick)};
  }
}

}  // namespace

// The state that each later part begins with stays, so a replay checks that the frames before it lead there.
Buffer splice_recordings(const std::vector<RecordingPart>& parts) {
  std::vector<ReadPart> read;
  std::ranges::transform(parts, std::back_inserter(read), read_part);
  std::ranges::stable_sort(read, {}, [](const ReadPart& part) { return part.setup.tick; });

  Buffer whole;
  append_file_header(whole, recording_format, recording_format.newest_version);
  for (const auto& part : read) {
    const bool is_first = &part == &read.front();
    if (!is_first) check_joint(*std::prev(&part), part);
    for (const auto& [type, tick, payload, offset] : part.blocks) {
      const bool is_joint =
          (type == BlockType::setup && !is_first) || (type == BlockType::end && &part != &read.back());
      if (!is_joint) append_block(whole, type, tick, payload);
    }
  }
  return whole;
}

}  // namespace tactus
