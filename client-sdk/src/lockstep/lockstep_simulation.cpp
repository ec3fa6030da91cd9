#include "lockstep/lockstep_simulation.hpp"

#include <cmath>
#include <stdexcept>

#include "messages/desync.hpp"
#include "messages/frames.hpp"
#include "messages/hashes.hpp"
#include "packets/frame_tail.hpp"

namespace tactus {
namespace {

constexpr Duration max_lag = std::chrono::minutes{2};

// A call runs four times the ticks that passed since the one before, or those of two packets, within these bounds. So a
// client that is behind gains on the server, and no call takes long. The last call runs what is left, for the sake of
// its events.
constexpr std::int64_t min_steps_per_call = 8;
constexpr std::int64_t max_steps_per_call = 128;
constexpr std::int64_t max_last_steps = 8192;
// Steps that are dear stop after this long, once they have gained on the server by this much.
constexpr Duration max_stepping_time = std::chrono::milliseconds{4};
constexpr double least_pace = 1.5;

// Tries the bytes near the end of the state until the game loads one changed, and keeps the change.
void flip_a_bit(Simulation& simulation) {
  const auto state = simulation.save();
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

LockstepSimulation::LockstepSimulation(const LockstepSetup& setup)
    : game_{&setup.game},
      room_{room_setup(setup.game, setup.seating)},
      features_{setup.seating.features},
      clock_{setup.clock},
      ticks_per_send_{room_.rate.slots_in(setup.seating.send_rate.span_of(1))},
      frames_{setup.seating, [this](const InputFrame& frame) { on_sealed(frame); }} {
  if (!setup.options.desync_folder.empty()) desync_recorder_.emplace(setup.options.desync_folder, setup.seating);
}

std::optional<JitterBuffer::Arrival> LockstepSimulation::read_state(BitReader& in,
                                                                    const JitterBuffer::Arrival& packet) {
  DatagramBuffer buffer;
  const auto tail = read_frame_tail(in, frames_.whole_bytes(), buffer);
  if (in.ok() && !frames_.store(tail.offset, tail.bytes)) in.fail();
  if (!current_) return std::nullopt;

  // Frames that wait behind a gap have not arrived yet, and say nothing of the network's timing.
  const auto whole = std::min(packet.tick, frames_.newest_tick());
  has_arrived_ = has_arrived_ || whole >= newest_tick();
  if (!has_arrived_) return std::nullopt;
  return JitterBuffer::Arrival{whole, packet.skipped, packet.late, packet.time, whole == packet.tick};
}

bool LockstepSimulation::read_message(const Message& message, ReliableSender& replies) {
  switch (message.type) {
    case MessageType::frames: {
      const auto frames = read_frames(message.body, frames_.whole_bytes());
      return frames && frames_.store(frames->offset, frames->bytes);
    }
    case MessageType::state_offer: return read_offer(message.body);
    case MessageType::state_chunk: return download_ && download_->add_chunk(message.body);
    case MessageType::desync: return answer_desync(message.body, replies);
    default: return false;
  }
}

// An heir begins a download anew.
bool LockstepSimulation::read_offer(Bytes body) {
  auto offer = expects_state_ ? decode_state_offer(body) : std::nullopt;
  if (!offer) return false;
  if (current_) divergence_ = Divergence{offer->bad_tick, offer->bad_part};
  if (current_ && desync_recorder_) desync_recorder_->note_first_bad_tick(offer->bad_tick);
  download_.emplace(std::move(*offer));
  return true;
}

// One that has overtaken its offer will be sent again.
bool LockstepSimulation::read_piece(const Piece& piece) {
  return piece.transfer == downloaded_epoch_ || (download_ && download_->add_piece(piece));
}

bool LockstepSimulation::answer_desync(Bytes body, ReliableSender& replies) {
  const auto first_tick = read_desync(body, frames_.newest_tick());
  if (!first_tick || !current_ || expects_state_ || catching_up_) return false;
  Hashes hashes{*first_tick};
  while (hashes.ticks.size() < max_hashed_ticks) {
    const auto entry = current_->hashes.at(hashes.first_tick + std::ssize(hashes.ticks));
    if (!entry) break;
    hashes.ticks.push_back(entry->parts);
  }
  replies.push(MessageType::hashes, {encode(hashes)});
  expects_state_ = true;
  ++desyncs_;
  return true;
}

bool LockstepSimulation::advance(Duration elapsed, bool last) {
  const auto lag = current_ ? frames_.newest_tick() - newest_tick() : 0;
  overwhelmed_ = overwhelmed_ || frames_.is_full() || lag > room_.rate.slots_in(max_lag);

  const auto deadline = work_time() + max_stepping_time;
  const auto most = std::clamp(std::max(4 * room_.rate.slots_in(elapsed), 2 * ticks_per_send_), min_steps_per_call,
                               max_steps_per_call);
  const auto least = std::llround(std::ceil(least_pace * to_seconds(elapsed) * room_.rate.hertz()));
  const auto ration = last ? Ration{max_last_steps, max_last_steps, deadline}
                           : Ration{std::max<std::int64_t>(least, 1), most, deadline};
  if (const auto state = download_ ? download_->unpack(last) : std::nullopt) load(*state);
  if (catching_up_) catch_up(ration);
  for (std::int64_t steps = 0; current_ && has_frame_for(*current_) && allows(ration, steps); ++steps) step(*current_);
  forget_frames();
  return !overwhelmed_;
}

void LockstepSimulation::load(Bytes state) {
  const auto& offer = download_->offer();
  auto run = std::make_unique<Run>(Run{{*game_, room_, features_, 0}, {room_.rate, offer.chain}, offer.epoch});
  run->simulation.load(state);
  if (run->simulation.tick() != offer.tick || offer.tick < frames_.forgotten_tick() ||
      offer.tick > frames_.newest_tick() + INT32_MAX) {
    throw std::runtime_error{"the server sent a state of another tick than its frames follow"};
  }
  catching_up_ = std::move(run);
  expects_state_ = false;
  downloaded_epoch_ = offer.epoch;
  download_.reset();
}

bool LockstepSimulation::allows(const Ration& ration, std::int64_t steps) const {
  return steps < ration.most && (steps < ration.least || work_time() < ration.deadline);
}

void LockstepSimulation::catch_up(const Ration& ration) {
  for (std::int64_t steps = 0;; ++steps) {
    const auto tick = catching_up_->simulation.tick();
    if (current_ ? tick == newest_tick() : tick >= frames_.newest_tick()) return adopt_caught_up_run();
    if ((current_ && tick > newest_tick()) || !has_frame_for(*catching_up_) || !allows(ration, steps)) return;
    step(*catching_up_);
  }
}

void LockstepSimulation::adopt_caught_up_run() {
  const auto wrong = std::exchange(current_, std::move(catching_up_));
  if (wrong) ++repairs_;
  if (wrong && desync_recorder_) desync_file_ = desync_recorder_->write(wrong->simulation, current_->simulation);
  on_loaded();
}

Duration LockstepSimulation::timed_step(Simulation& simulation, const InputFrame& frame) {
  const auto began = work_time();
  ++steps_;
  simulation.step(frame);
  return work_time() - began;
}

void LockstepSimulation::step(Run& run) {
  auto& simulation = run.simulation;
  const auto& frame = frames_.at(simulation.tick() + 1);
  const bool is_current = &run == current_.get();
  if (is_current) before_step(frame);
  const auto cost = timed_step(simulation, frame);

  // Whichever run reaches a tick first gives its events, so a repair repeats none.
  if (!has_given_events_of(frame.tick)) {
    events_through_ = frame.tick;
    if (!add_events(frame.tick, simulation.output())) overwhelmed_ = true;
  }
  if (is_current && std::exchange(corrupt_next_, false)) flip_a_bit(simulation);
  run.hashes.add(frame.tick, simulation.digest());
  if (is_current && desync_recorder_) desync_recorder_->keep(simulation);
  if (is_current) after_step(cost);
}

// While a state is on its way, all frames are kept: it may be from before any of them was run.
void LockstepSimulation::forget_frames() noexcept {
  if (expects_state_) return;
  auto needed_after = frames_.newest_tick();
  for (const auto* run : {current_.get(), catching_up_.get()}) {
    if (run != nullptr) needed_after = std::min(needed_after, run->simulation.tick());
  }
  frames_.forget_through(needed_after);
}

std::optional<std::int64_t> LockstepSimulation::corrupt_simulation() {
  if (!current_) return std::nullopt;
  corrupt_next_ = true;
  return newest_tick() + 1;
}

std::optional<Checksum> LockstepSimulation::checksum() const noexcept {
  if (!current_) return std::nullopt;
  return Checksum{current_->epoch, newest_tick(), current_->hashes.chain()};
}

// The download is most of it; catching up is the rest.
double LockstepSimulation::join_progress() const noexcept {
  constexpr double download_share = 0.9;
  if (current_) return 1;
  if (catching_up_) return download_share;
  return download_ ? download_share * download_->progress() : 0;
}

void LockstepSimulation::fill(ClientStats& stats) const noexcept {
  stats.desyncs = desyncs_;
  stats.repairs = repairs_;
}

}  // namespace tactus
