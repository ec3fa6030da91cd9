#include "lockstep/lockstep_simulation.hpp"

#include <stdexcept>

#include "messages/desync.hpp"
#include "messages/frames.hpp"
#include "messages/hashes.hpp"
#include "packets/frame_tail.hpp"
#include "sim/state_compression.hpp"

namespace tactus {
namespace {

// Of frames that wait for a state, or for a slow machine.
constexpr std::size_t max_frame_bytes = std::size_t{64} << 20U;
constexpr Duration max_lag = std::chrono::minutes{2};

// A call runs four times the ticks that passed since the one before, within these bounds. So a client that is behind
// gains on the server, and no call takes long. The last call runs what is left, for the sake of its events.
constexpr std::int64_t min_steps_per_call = 8;
constexpr std::int64_t max_steps_per_call = 128;
constexpr std::int64_t max_last_steps = 8192;

std::size_t weight(const InputFrame& frame, Bytes bytes) noexcept {
  return sizeof frame + bytes.size() + frame.inputs.size() * sizeof(PlayerInput) +
         frame.commands.size() * sizeof(Command) + frame.job_results.size() * sizeof(JobResult);
}

// Tries the bytes near the end of the state until the game loads one changed, and keeps the change.
void flip_a_bit(Simulation& simulation) {
  const auto original = simulation.save();
  const Buffer state{original.begin(), original.end()};
  for (std::size_t back = 1; back <= std::min<std::size_t>(state.size(), 64); ++back) {
    auto changed = state;
    changed[state.size() - back] ^= 1U;
    try {
      simulation.load(changed);
      if (std::ranges::equal(simulation.save(), changed)) return;
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  simulation.load(state);
}

}  // namespace

LockstepSimulation::LockstepSimulation(const GameType& game, const Seating& seating, EventQueue& events)
    : game_{&game},
      setup_{room_setup(game, seating)},
      seating_{&seating},
      events_{&events},
      scenes_{seating, seating.player},

      stream_{0, max_frame_bytes},
      format_{seating.schema},
      decoder_{format_, setup_.room_size},
      decoded_{.tick = seating.tick} {}

std::optional<JitterBuffer::Arrival> LockstepSimulation::read_state(BitReader& in,
                                                                    const JitterBuffer::Arrival& packet) {
  DatagramBuffer buffer;
  const auto tail = read_frame_tail(in, stream_.whole(), buffer);
  if (in.ok() && !store_frames(tail.offset, tail.bytes)) in.fail();
  if (!shown_) return std::nullopt;

  // Frames that wait behind a gap have not arrived yet, and say nothing of the network's timing.
  const auto whole = std::min(packet.tick, sealed_tick());
  has_arrived_ = has_arrived_ || whole >= shown_->simulation.tick();
  if (!has_arrived_) return std::nullopt;
  return JitterBuffer::Arrival{whole, packet.skipped, packet.late, packet.time, whole == packet.tick};
}

bool LockstepSimulation::store_frames(std::int64_t offset, Bytes bytes) {
  if (!stream_.store(offset, bytes)) return false;
  for (BitReader in{stream_.readable()}; !overwhelmed_; stream_.consume_leaving(in.bytes_left())) {
    const auto frame = take_frame(in);
    if (!in.ok()) break;
    Buffer owned{frame.begin(), frame.end()};
    if (!decoder_.decode(owned, decoded_) || decoded_.ticks != 1)
      throw std::runtime_error{"the server sent a malformed frame"};
    frame_bytes_ += weight(decoded_, owned);
    frames_.push_back({std::move(owned), decoded_});
    const auto lag = shown_ ? sealed_tick() - shown_->simulation.tick() : 0;
    overwhelmed_ = frame_bytes_ > max_frame_bytes || lag > setup_.rate.slots_in(max_lag);
  }
  return true;
}

bool LockstepSimulation::read_message(const Message& message, ReliableSender& replies) {
  switch (message.type) {
    case MessageType::frames: {
      const auto frames = read_frames(message.body, stream_.whole());
      return frames && store_frames(frames->offset, frames->bytes);
    }
    case MessageType::state_offer:
      if (!expects_state_ || offer_) return false;
      offer_ = decode_state_offer(message.body);
      if (offer_ && shown_) divergence_ = Divergence{offer_->bad_tick, offer_->bad_part};
      return offer_.has_value();
    case MessageType::state_chunk: return read_chunk(message.body);
    case MessageType::desync: return answer_desync(message.body, replies);
    default: return false;
  }
}

bool LockstepSimulation::read_chunk(Bytes chunk) {
  if (!offer_ || download_.size() + chunk.size() > offer_->packed_bytes) return false;
  download_.insert(download_.end(), chunk.begin(), chunk.end());
  return true;
}

void LockstepSimulation::load_download() {
  const auto offer = *std::exchange(offer_, std::nullopt);
  auto run =
      std::make_unique<Run>(Run{{*game_, setup_, seating_->features, 0}, {setup_.rate, offer.chain}, offer.epoch});
  run->simulation.load(decompress_state(std::exchange(download_, {})));
  const auto oldest = sealed_tick() - std::ssize(frames_);
  if (run->simulation.tick() != offer.tick || offer.tick < oldest || offer.tick > sealed_tick() + INT32_MAX) {
    throw std::runtime_error{"the server sent a state of another tick than its frames follow"};
  }

  catching_up_ = std::move(run);
  expects_state_ = false;
}

bool LockstepSimulation::answer_desync(Bytes body, ReliableSender& replies) {
  const auto first_tick = read_desync(body, sealed_tick());
  if (!first_tick || !shown_ || expects_state_ || catching_up_) return false;
  Hashes hashes{*first_tick};
  while (hashes.ticks.size() < max_hashed_ticks) {
    const auto entry = shown_->hashes.at(hashes.first_tick + std::ssize(hashes.ticks));
    if (!entry) break;
    hashes.ticks.push_back(entry->parts);
  }
  replies.push(MessageType::hashes, {encode(hashes)});
  expects_state_ = true;
  ++desyncs_;
  return true;
}

bool LockstepSimulation::advance(Duration elapsed, bool last) {
  run_frames(last ? max_last_steps
                  : std::clamp(4 * setup_.rate.slots_in(elapsed), min_steps_per_call, max_steps_per_call));
  return !overwhelmed_;
}

void LockstepSimulation::run_frames(std::int64_t max_steps) {
  if (offer_ && download_.size() == offer_->packed_bytes) load_download();
  for (std::int64_t steps = 0; catching_up_ && steps <= max_steps; ++steps) {
    const auto tick = catching_up_->simulation.tick();
    if (shown_ ? tick == shown_->simulation.tick() : tick >= sealed_tick()) {
      const bool repaired = shown_ != nullptr;
      shown_ = std::move(catching_up_);
      if (repaired) ++repairs_;
      if (!repaired) scenes_.add(shown_->simulation);
    } else if (steps == max_steps || (shown_ && tick > shown_->simulation.tick()) || !step(*catching_up_)) {
      break;
    }
  }
  for (std::int64_t steps = 0; shown_ && steps < max_steps && step(*shown_); ++steps) scenes_.add(shown_->simulation);
  forget_frames();
}

bool LockstepSimulation::step(Run& run) {
  auto& simulation = run.simulation;
  if (simulation.tick() >= sealed_tick()) return false;
  simulation.step(frames_[static_cast<std::size_t>(simulation.tick() + 1 - frames_.front().frame.tick)].frame);
  if (&run == shown_.get() && std::exchange(corrupt_next_, false)) flip_a_bit(simulation);
  run.hashes.add(simulation.tick(), digest_of(simulation.save()));

  // Whichever run reaches a tick first gives its events, so a repair repeats none.
  if (simulation.tick() > events_through_) {
    events_through_ = simulation.tick();
    if (!events_->add_step(simulation.tick(), simulation.output(), seating_->player)) overwhelmed_ = true;
  }
  return true;
}

// While a state is on its way, all frames are kept: it may be from before any of them was run.
void LockstepSimulation::forget_frames() {
  if (expects_state_) return;
  auto needed_after = sealed_tick();
  for (const auto* run : {shown_.get(), catching_up_.get()}) {
    if (run != nullptr) needed_after = std::min(needed_after, run->simulation.tick());
  }
  for (; !frames_.empty() && frames_.front().frame.tick <= needed_after; frames_.pop_front()) {
    frame_bytes_ -= weight(frames_.front().frame, frames_.front().bytes);
  }
}

std::optional<std::int64_t> LockstepSimulation::corrupt_simulation() {
  if (!shown_) return std::nullopt;
  corrupt_next_ = true;
  return shown_->simulation.tick() + 1;
}

std::optional<Checksum> LockstepSimulation::checksum() const noexcept {
  if (!shown_) return std::nullopt;
  return Checksum{shown_->epoch, shown_->simulation.tick(), shown_->hashes.chain()};
}

// The download is most of it; catching up is the rest.
double LockstepSimulation::join_progress() const noexcept {
  constexpr double download_share = 0.9;
  if (shown_) return 1;
  if (catching_up_) return download_share;
  return offer_ ? download_share * static_cast<double>(download_.size()) / static_cast<double>(offer_->packed_bytes)
                : 0;
}

void LockstepSimulation::fill(ClientStats& stats) const noexcept {
  stats.desyncs = desyncs_;
  stats.repairs = repairs_;
}

}  // namespace tactus
