#include "recording/replayer.hpp"

#include <fstream>

#include "sim/state_compression.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

constexpr std::uintmax_t max_file_bytes = std::uintmax_t{4} << 30U;

// Whether a room can close in this way after its last step.
bool bears_out(const Goodbye& ending, const StepOutput& output, const InputFrame& frame) {
  if (ending.reason == Reason::match_over) return output.result && ending.text == output.view(*output.result);
  if (ending.reason == Reason::closed_by_backend) return !output.result && frame.ticks_left == 0;
  if (ending.reason == Reason::moved) return !output.result;
  if (!ending.text.empty()) return false;
  switch (ending.reason) {
    case Reason::room_crashed: return true;
    case Reason::server_stopped: return !output.result;
    case Reason::room_empty: return !output.result && frame.inputs.empty();
    default: return false;
  }
}

}  // namespace

Seating read_setup(const BlockList& list, const FileFormat& format) {
  if (list.blocks.empty()) throw format.error(list.cut_at.value_or(0), "it ends before its first whole block");
  const auto& block = list.blocks.front();
  auto setup = block.type == BlockType::setup ? decode_seating(block.payload) : std::nullopt;
  if (!setup || !setup->origin) throw format.error(block.offset, "its first block does not set up a match");
  if (const auto unknown = setup->features.without(supported_features()); !unknown.empty()) {
    throw std::runtime_error{"the " + std::string{format.name} + " needs a later release of Tactus, for " +
                             feature_names(unknown)};
  }
  return std::move(*setup);
}

const GameType& pick_game(const std::vector<GameType>& games, const Seating& setup, const FileFormat& format) {
  if (const auto* game = find_simulator(games, setup)) return *game;
  throw std::runtime_error{"the " + std::string{format.name} + " needs the game " + quote(setup.game) + " in version " +
                           quote(setup.game_version) +
                           ", with the schema that it had then, and this program does not have that"};
}

Buffer read_whole_file(const std::filesystem::path& path) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (!error && size >= max_file_bytes) error = std::make_error_code(std::errc::file_too_large);
  Buffer bytes(error ? 0 : static_cast<std::size_t>(size));
  if (!error && !std::ifstream{path, std::ios::binary}.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    error = {errno, std::generic_category()};
  }
  if (error) throw std::runtime_error{"cannot read " + quote(path.string()) + ": " + error.message()};
  return bytes;
}

Replayer::Replayer(Buffer file, const std::vector<GameType>& games)
    : file_{std::move(file)},
      list_{read_blocks(file_)},
      setup_{read_setup(list_, recording_format)},
      game_{pick_game(games, setup_, recording_format)},
      format_{setup_.schema},
      decoder_{format_, setup_.origin->room_size} {
  survey();
  begin(first_state());
}

const Block* Replayer::first_state() const noexcept {
  return list_.blocks.size() > 1 && list_.blocks[1].type == BlockType::state ? &list_.blocks[1] : nullptr;
}

// Decodes every frame once, so that the length is known and no seek can meet a surprise.
void Replayer::survey() {
  frame_.tick = setup_.tick;
  for (block_ = 1; block_ < list_.blocks.size(); ++block_) {
    const auto& block = list_.blocks[block_];
    if (block.tick != frame_.tick)
      throw recording_format.error(block.offset, "a block does not follow from the one before");
    if (ending_) throw recording_format.error(block.offset, "a block follows the end");
    if (block.type == BlockType::end && !(ending_ = decode_goodbye(block.payload)))
      throw recording_format.error(block.offset, "its end is malformed");
    if (block.type == BlockType::fatal_frame) fatal_frame_ = &block;
    if (block.type != BlockType::frames) continue;
    for (frames_ = BitReader{block.payload}; frames_.bytes_left() > 0;) {
      read_frame();
      longest_step_ = std::max(longest_step_, frame_.ticks);
    }
  }
  last_tick_ = frame_.tick;
}

void Replayer::begin(const Block* state) {
  const auto& block = state != nullptr ? *state : list_.blocks.front();
  try {
    simulation_.emplace(game_, room_setup(game_, setup_), setup_.features, setup_.tick);
    if (state != nullptr) simulation_->load(decompress_state(block.payload));
  } catch (const std::exception& error) {
    throw recording_format.error(block.offset, error.what());
  }
  if (simulation_->tick() != block.tick)
    throw recording_format.error(block.offset, "a block holds another tick than it says");
  digest_ = simulation_->digest();
  frame_.tick = block.tick;
  block_ = static_cast<std::size_t>(&block - list_.blocks.data());
  frames_ = BitReader{};
}

void Replayer::approach(std::int64_t tick) {
  const auto* state = first_state();
  for (const auto& block : list_.blocks) {
    if (block.type == BlockType::state && block.tick <= tick) state = &block;
  }
  const auto here = simulation_->tick();
  if (tick < here || (state != nullptr && state->tick > here)) begin(state);
}

std::uint32_t Replayer::read_frame() {
  const auto bytes = take_frame(frames_);
  const auto checksum = static_cast<std::uint32_t>(frames_.bits(32));
  if (!frames_.ok() || !decoder_.decode(bytes, frame_))
    throw recording_format.error(list_.blocks[block_].offset, "a frame is malformed");
  return checksum;
}

bool Replayer::step() {
  while (frames_.bytes_left() == 0) {
    if (block_ + 1 == list_.blocks.size()) return false;
    const auto& block = list_.blocks[++block_];
    if (block.type == BlockType::frames) frames_ = BitReader{block.payload};
    if (block.type == BlockType::state && verifying_) verify_state(block);
  }
  if (simulation_->output().result)
    throw recording_format.error(list_.blocks[block_].offset, "a frame follows the end");
  const auto checksum = read_frame();
  run_frame();
  if (static_cast<std::uint32_t>(digest_.whole) != checksum) throw std::runtime_error{describe_divergence()};
  return true;
}

template <class Work>
void Replayer::naming_the_tick(Work work) const try {
  work();
} catch (const std::exception& error) {
  throw GameThrew{"the game threw at tick " + std::to_string(frame_.tick) + ": " + error.what()};
} catch (...) {
  throw GameThrew{"the game threw at tick " + std::to_string(frame_.tick)};
}

void Replayer::run_frame() {
  naming_the_tick([this] {
    simulation_->step(frame_);
    digest_ = simulation_->digest();
  });
}

void Replayer::verify() {
  verifying_ = true;
  while (step()) {
  }
  if (!ending_) return;
  const auto& output = simulation_->output();
  const auto result = output.result ? output.view(*output.result) : std::string_view{};
  const auto& [reason, text] = *ending_;
  if (bears_out(*ending_, output, frame_)) return;
  throw std::runtime_error{"the recording says that the match ended with " + std::string{name_of(reason)} +
                           (text.empty() ? "" : " " + quote(text)) + ", but the game gives " +
                           (output.result ? "the result " + quote(result) : "no result")};
}

void Replayer::verify_state(const Block& block) {
  if (decompress_state(block.payload) != simulation_->save())
    throw recording_format.error(block.offset, "a saved state is not the one that its frames lead to");
}

void Replayer::repeat_crash() {
  const bool had_ended = simulation_->output().result.has_value();
  if (fatal_frame_ != nullptr) {
    BitReader in{fatal_frame_->payload};
    const auto bytes = take_frame(in);
    if (!in.ok() || !decoder_.decode(bytes, frame_))
      throw recording_format.error(fatal_frame_->offset, "a frame is malformed");
    run_frame();
  }
  Scene scene{setup_.schema};
  naming_the_tick([&] { simulation_->publish(scene); });
  if (had_ended)
    throw std::runtime_error{
        "the recording says that the room crashed, but the game ends the match and does not throw"};
}

// A frame has one checksum. Which part differs shows only at the next saved state.
std::string Replayer::describe_divergence() {
  auto text = "the game first differs from the recording at tick " + std::to_string(frame_.tick);
  for (;;) {
    while (frames_.bytes_left() > 0) {
      read_frame();
      simulation_->step(frame_);
    }
    if (block_ + 1 == list_.blocks.size()) return text;
    const auto& block = list_.blocks[++block_];
    if (block.type == BlockType::frames) frames_ = BitReader{block.payload};
    if (block.type != BlockType::state) continue;
    const auto ours = simulation_->save();
    const auto part = differing_part(ours, digest_of(ours).parts, digest_of(decompress_state(block.payload)).parts);
    return part.empty() ? text
                        : text + "; at tick " + std::to_string(block.tick) + " the part " + quote(part) + " differs";
  }
}

}  // namespace tactus
