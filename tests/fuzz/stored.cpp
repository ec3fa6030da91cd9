// Saved states, recordings and room images. Their refusals are exceptions, and only the documented kind may come.
#include <tactus/harness.hpp>

#include "platform/crash_note.hpp"
#include "recording/checkpoint.hpp"
#include "recording/desync_file.hpp"
#include "recording/replayer.hpp"
#include "recording/room_image.hpp"
#include "render/simulated_scenes.hpp"
#include "sample.hpp"
#include "sim/state_compression.hpp"
#include "sim/state_difference.hpp"
#include "tape.hpp"
#include "target.hpp"

namespace tactus::fuzz {
namespace {

constexpr int max_steps = 50;
constexpr auto compact = Features{}.with(Feature::compact_rewind);

// A state that loads must also step, show and save.
void run_saved_state(Bytes input) {
  Tape tape{input};
  const auto choice = tape.byte();
  const auto state = tape.rest();
  static_cast<void>(differing_part(state, digest_of(state).parts, {}));

  const auto& seating = sample(choice).seating;
  Simulation simulation{game(choice), room_setup(game(choice), seating), choice < 128 ? Features{} : compact, 0};
  try {
    simulation.load(state);
  } catch (const std::runtime_error&) {
    return;
  }
  InputFrame frame{.tick = simulation.tick() + 1, .inputs = {{.player = 0, .axes = {1}, .presses = {1}}}};
  frame.inputs[0].view_lag = game(choice).schema.max_rewind;
  simulation.step(frame);
  SimulatedScenes scenes{seating};
  scenes.add(simulation);
  SceneInterpolator shown{seating.schema};
  scenes.interpolate(static_cast<double>(frame.tick), 0, seating.player, shown);
  inspect(shown.scene());
  static_cast<void>(simulation.save());
}

std::vector<Buffer> saved_state_seeds() {
  std::vector<Buffer> seeds;
  for (std::size_t game = 0; game < games().size(); ++game) {
    for (const bool is_compact : {false, true}) {
      auto& seed = seeds.emplace_back(last_state_with(is_compact ? compact : Features{}, game));
      seed.insert(seed.begin(), static_cast<std::uint8_t>(game + (is_compact ? 128 : 0)));
    }
  }
  return seeds;
}

void replay(Buffer file) try {
  Replayer replayer{std::move(file), games()};
  for (const auto from : {replayer.setup().tick, replayer.last_tick()}) {
    replayer.approach(from);
    for (int steps = 0; steps < max_steps && replayer.step();) ++steps;
  }
  if (replayer.last_tick() - replayer.simulation().tick() > max_steps) return;
  replayer.verify();
  replayer.repeat_crash();
} catch (const std::runtime_error&) {
  return;
}

// Gives each block its right hashes, and compresses the states, so that damage gets past both.
Buffer sealed(Tape tape, const FileFormat& format = recording_format) {
  Buffer file;
  append_file_header(file, format);
  while (tape.has_more()) {
    const BlockType type{tape.byte()};
    const auto tick = tape.byte();
    const auto payload = tape.chunk();
    append_block(file, type, tick,
                 type == BlockType::state || type == BlockType::client_state ? compress_state(payload) : payload);
  }
  return file;
}

void run_recording(Bytes input) {
  replay({input.begin(), input.end()});
  replay(sealed(Tape{input}));
}

std::vector<Buffer> recording_seeds() {
  std::vector<Buffer> seeds;
  for (std::size_t game = 0; game < games().size(); ++game) {
    const auto& match = sample(game);
    Buffer frames;
    for (const auto& step : match.steps) {
      const auto checksum = encode_counter(static_cast<std::uint32_t>(digest_of(step.state).whole));
      frames.insert(frames.end(), step.frame.begin(), step.frame.end());
      frames.insert(frames.end(), checksum.begin(), checksum.end());
    }
    const auto end = match.steps.size();
    const auto tape =
        tape_of(BlockType::setup, 0, encode(match.seating), BlockType::frames, 0, frames, BlockType::state, end,
                match.steps.back().state, BlockType::end, end, encode(Goodbye{Reason::match_over}));
    seeds.insert(seeds.end(), {tape, sealed(Tape{tape})});
  }
  return seeds;
}

void run_desync_file(Bytes input) {
  for (const auto& file : {Buffer{input.begin(), input.end()}, sealed(Tape{input}, desync_format)}) {
    try {
      const auto desync = decode_desync_file(file);
      const auto& type = pick_game(games(), desync.setup, desync_format);
      Simulation simulation{type, room_setup(type, desync.setup), desync.setup.features, 0};
      const auto& [tick, state] = *desync.server_states.begin();
      static_cast<void>(compare_states(simulation, state, desync.client_states.at(tick), 5));
    } catch (const std::runtime_error&) {
      continue;
    } catch (const std::invalid_argument&) {
      continue;  // the game does not take those options
    }
  }
}

std::vector<Buffer> desync_file_seeds() {
  std::vector<Buffer> seeds;
  for (std::size_t game = 0; game < games().size(); ++game) {
    const auto& match = sample(game);
    seeds.push_back(tape_of(BlockType::setup, 0, encode(match.seating), BlockType::client_state, 4,
                            match.steps[2].state, BlockType::state, 4, match.steps[3].state));
  }
  return seeds;
}

void catch_up_with(Bytes file) try {
  const auto checkpoint = decode_checkpoint(file);
  const auto& type = pick_game(games(), checkpoint.image.setup, room_image_format);
  Simulation simulation{type, setup_for_image(checkpoint.image, type), checkpoint.image.setup.features, 0};
  const auto limit = [steps = 0](std::int64_t /*tick*/) mutable {
    if (++steps > max_steps) throw std::runtime_error{"enough"};
  };
  if (!catch_up(simulation, checkpoint, limit)) run_last_frames(simulation, checkpoint, limit);
} catch (const std::runtime_error&) {
  return;
}

// Whatever decodes is written the same again, and is given to a server.
void run_room_image(Bytes input) {
  for (const auto& file : {Buffer{input.begin(), input.end()}, sealed(Tape{input}, room_image_format)}) {
    static_cast<void>(CrashNote::decode(file));
    catch_up_with(file);
    RoomImage image;
    try {
      image = decode_room_image(file);
    } catch (const std::runtime_error&) {
      continue;
    }
    const auto again = decode_room_image(encode(image));
    require(again.seats == image.seats && again.jobs == image.jobs && again.messages == image.messages &&
                again.state == image.state && again.tempo == image.tempo,
            "an image survives being written");

    const auto type = std::ranges::find(games(), image.setup.game, &GameType::name);
    Harness harness{type != games().end() ? *type : games().front()};
    harness.saves()["a"] = as_text(file);
    const auto status = harness.open_save("a", "a").get().status;
    require(status == BackendStatus::done || status == BackendStatus::unusable_save, "a save opens, or is refused");
    harness.run_for(std::chrono::milliseconds{50});
  }
}

std::vector<Buffer> room_image_seeds() {
  std::vector<Buffer> seeds;
  for (std::size_t game = 0; game < games().size(); ++game) {
    const auto& match = sample(game);
    RoomImage image{.setup = match.seating, .seats = {{0, "ada"}}, .messages = {{}}, .state = match.steps.back().state};
    image.setup.tick = std::ssize(match.steps);
    auto file = encode(image);
    RoomImage after{.setup = image.setup};
    ++after.setup.tick;
    append_stretch(file, image.setup.tick, match.steps.front().frame, after);
    const auto blocks = read_blocks(file, room_image_format).blocks;
    const auto buffer_of = [](Bytes bytes) { return Buffer{bytes.begin(), bytes.end()}; };
    seeds.insert(seeds.end(), {file, tape_of(BlockType::setup, 0, buffer_of(blocks[0].payload), BlockType::room_record,
                                             0, buffer_of(blocks[1].payload), BlockType::state, 0, image.state,
                                             BlockType::logged_frames, image.setup.tick, match.steps.front().frame,
                                             BlockType::room_record, after.setup.tick, buffer_of(blocks[4].payload))});
  }
  return seeds;
}

}  // namespace

const Target room_image_target{"room_image", run_room_image, room_image_seeds};
const Target desync_file_target{"desync_file", run_desync_file, desync_file_seeds};
const Target saved_state_target{"saved_state", run_saved_state, saved_state_seeds};
const Target recording_target{"recording", run_recording, recording_seeds};

}  // namespace tactus::fuzz
