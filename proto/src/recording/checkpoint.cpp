#include "recording/checkpoint.hpp"

#include <algorithm>

#include "input/frame_codec.hpp"

namespace tactus {
namespace {

// Returns the tick that the frames reach, or nothing if one is malformed.
std::optional<std::int64_t> for_each_frame(const Seating& setup, const FrameStretch& stretch,
                                           const std::function<void(const InputFrame&)>& visit) {
  const InputFormat format{setup.schema};
  FrameDecoder decoder{format, setup.origin->room_size};
  InputFrame frame{.tick = stretch.tick};
  for (BitReader in{stretch.frames}; in.bytes_left() > 0; visit(frame)) {
    const auto bytes = take_frame(in);
    if (!in.ok() || !decoder.decode(bytes, frame)) return std::nullopt;
  }
  return frame.tick;
}

FrameStretch stretch_in(const Block& block) { return {block.tick, {block.payload.begin(), block.payload.end()}}; }

void add_stretch(Checkpoint& checkpoint, const Block& frames, const Block* record) {
  auto stretch = stretch_in(frames);
  const auto reached = for_each_frame(checkpoint.image.setup, stretch, [&](const InputFrame& frame) {
    for (const auto& [id, data] : frame.backend_messages)
      checkpoint.messages.push_back({std::string{id}, std::string{data}});
  });
  if (frames.tick != checkpoint.latest.setup.tick || record == nullptr || record->type != BlockType::room_record ||
      reached != record->tick)
    throw room_image_format.error(frames.offset, "its frames do not follow from what is before them");

  checkpoint.latest = {checkpoint.image.setup};
  checkpoint.latest.setup.tick = record->tick;
  read_room_record(*record, checkpoint.latest);
  stretch.digest = checkpoint.latest.digest;
  checkpoint.stretches.push_back(std::move(stretch));
}

}  // namespace

void append_stretch(Buffer& file, std::int64_t tick, Bytes frames, const RoomImage& after) {
  append_block(file, BlockType::logged_frames, tick, frames);
  append_room_record(file, after);
}

void append_last_frames(Buffer& file, std::int64_t tick, Bytes frames) {
  append_block(file, BlockType::fatal_frame, tick, frames);
}

Checkpoint decode_checkpoint(Bytes file) {
  Checkpoint checkpoint{decode_room_image(file)};
  auto state = std::move(checkpoint.image.state);
  checkpoint.latest = checkpoint.image;
  checkpoint.image.state = std::move(state);

  const auto blocks = read_blocks(file, room_image_format).blocks;
  for (const auto& block : blocks) {
    if (block.type == BlockType::fatal_frame) checkpoint.last_frames = stretch_in(block);
    if (block.type == BlockType::logged_frames)
      add_stretch(checkpoint, block, &block == &blocks.back() ? nullptr : &block + 1);
  }

  // The records after the first leave them out, as the frames have them.
  auto& marks = checkpoint.latest.messages = checkpoint.image.messages;
  for (const auto& [id, data] : checkpoint.messages)
    marks.push_back({MessageMark::hash_of(id), MessageMark::hash_of(data)});
  marks.erase(marks.begin(), marks.end() - std::min(std::ssize(marks), std::ptrdiff_t{max_remembered_messages}));
  return checkpoint;
}

bool can_catch_up(const Checkpoint& checkpoint, const GameType& game, Features features) noexcept {
  return is_game_of(game, checkpoint.image.setup) && features == checkpoint.image.setup.features;
}

bool run_stretch(Simulation& simulation, const Seating& setup, const FrameStretch& stretch,
                 const BeforeStep& before_step) {
  if (stretch.tick != simulation.tick()) return false;
  bool has_ended = false;
  for_each_frame(setup, stretch, [&](const InputFrame& frame) {
    if (has_ended) return;
    before_step(frame.tick);
    simulation.step(frame);
    has_ended = simulation.output().result.has_value();  // the step that ends a match is never logged
  });
  return !has_ended && simulation.digest().whole == stretch.digest;
}

std::optional<std::int64_t> catch_up(Simulation& simulation, const Checkpoint& checkpoint,
                                     const BeforeStep& before_step) {
  simulation.load(checkpoint.image.state);
  if (simulation.tick() != checkpoint.image.setup.tick) return simulation.tick();
  for (const auto& stretch : checkpoint.stretches) {
    if (!run_stretch(simulation, checkpoint.image.setup, stretch, before_step)) return simulation.tick();
  }
  return std::nullopt;
}

void run_last_frames(Simulation& simulation, const Checkpoint& checkpoint, const BeforeStep& before_step) {
  if (!checkpoint.last_frames) return;
  for_each_frame(checkpoint.image.setup, *checkpoint.last_frames, [&](const InputFrame& frame) {
    if (frame.tick - frame.ticks != simulation.tick()) return;
    before_step(frame.tick);
    simulation.step(frame);
  });
}

}  // namespace tactus
