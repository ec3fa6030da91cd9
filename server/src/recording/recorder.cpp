#include "recording/recorder.hpp"

#include <stdexcept>
#include <utility>

#include "transport/counter_message.hpp"

namespace tactus {
namespace {

constexpr std::int64_t blocks_per_state = 10;
constexpr std::size_t usual_block_bytes = 2048;
// While the disk is stuck, frames gather up to this. Then the recording ends.
constexpr std::size_t max_block_bytes = std::size_t{4} << 20U;

}  // namespace

Recorder::Recorder(const Settings& settings, Seating setup, std::optional<Buffer> first_state)
    : encoder_{settings.input_format},
      ticks_per_block_{setup.tick_rate.slots_in(std::chrono::seconds{1})},
      tick_{setup.tick},
      block_tick_{setup.tick},
      state_tick_{setup.tick} {
  recording_->room = setup.room;
  recording_->seed = setup.origin->seed;
  recording_->version = recording_version_for(setup.features, first_state.has_value());
  frames_.reserve(usual_block_bytes);
  while (recording_->spare_frames.free_slots() > 0)
    static_cast<void>(recording_->spare_frames.push(Buffer(usual_block_bytes)));
  setup.recorded_mode = settings.options.mode;
  hand_over(BlockType::setup, tick_, encode(setup));
  if (first_state) hand_over(BlockType::state, tick_, std::move(*first_state));
}

void Recorder::end_step(Simulation& simulation) {
  if (frames_.size() > max_block_bytes) recording_->overflowed = true;
  if (recording_->overflowed) return;
  const auto& digest = simulation.digest();
  const auto tick = tick_ = simulation.tick();
  for (auto& buffer : unused_states_) {
    if (buffer.capacity() < digest.state_bytes) buffer.reserve(2 * digest.state_bytes);
  }
  const auto checksum = encode_counter(static_cast<std::uint32_t>(digest.whole));
  frames_.insert(frames_.end(), sealed_frame_.begin(), sealed_frame_.end());
  frames_.insert(frames_.end(), checksum.begin(), checksum.end());
  sealed_frame_ = {};

  if (tick - block_tick_ < ticks_per_block_) return;
  auto spare = recording_->spare_frames.pop();
  if (!spare) return;
  spare->clear();
  encoder_.restart();  // a block decodes without those before it
  hand_over(BlockType::frames, std::exchange(block_tick_, tick), std::exchange(frames_, std::move(*spare)));

  if (tick - state_tick_ >= blocks_per_state * ticks_per_block_) record_state(simulation);
}

// The game's own parts fit, as they have a digest. If the past scenes do not, the recording is whole without this
// state, and only slower to seek in. Its buffer is given up, so that this is tried only a few times.
void Recorder::record_state(Simulation& simulation) try {
  auto buffer = take_state_buffer();
  if (!buffer) return;
  simulation.save(*buffer);
  hand_over(BlockType::state, state_tick_ = tick_, std::move(*buffer));
} catch (const std::length_error&) {
  return;
}

std::optional<Buffer> Recorder::take_state_buffer() {
  if (unused_states_.empty()) return recording_->spare_states.pop();
  auto buffer = std::move(unused_states_.back());
  unused_states_.pop_back();
  return buffer;
}

void Recorder::close(const Goodbye& ending, Simulation& simulation) {
  if (!frames_.empty()) hand_over(BlockType::frames, block_tick_, std::move(frames_));
  if (!recording_->overflowed) {
    if (!sealed_frame_.empty()) hand_over(BlockType::fatal_frame, tick_, {sealed_frame_.begin(), sealed_frame_.end()});
    // A game that threw may have done so halfway through a change.
    if (ending.reason != Reason::room_crashed && state_tick_ != tick_) record_last_state(simulation);
    hand_over(BlockType::end, tick_, encode(ending));
  }
  recording_->closed = true;
}

// The room is closing anyway, and the recording is whole without it.
void Recorder::record_last_state(Simulation& simulation) try {
  hand_over(BlockType::state, tick_, simulation.save());
} catch (...) {
  return;
}

void Recorder::hand_over(BlockType type, std::int64_t tick, Buffer bytes) {
  [[maybe_unused]] const bool taken = recording_->pieces.push({type, tick, std::move(bytes)});
  assert(taken);
}

}  // namespace tactus
