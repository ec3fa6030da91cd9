#include "lockstep/sealed_frames.hpp"

#include <stdexcept>

namespace tactus {
namespace {

// Of frames that wait for a state, or for a slow machine.
constexpr std::size_t max_frame_bytes = std::size_t{64} << 20U;

}  // namespace

SealedFrames::SealedFrames(const Seating& seating, std::function<void(const InputFrame&)> on_sealed)
    : on_sealed_{std::move(on_sealed)},
      stream_{0, max_frame_bytes},
      format_{seating.schema},
      decoder_{format_, seating.origin->room_size},
      decoded_{.tick = seating.tick} {}

std::size_t SealedFrames::Sealed::weight() const noexcept {
  return sizeof frame + bytes.size() + frame.inputs.size() * sizeof(PlayerInput) +
         frame.commands.size() * sizeof(Command) + frame.job_results.size() * sizeof(JobResult) +
         frame.backend_messages.size() * sizeof(BackendMessage);
}

bool SealedFrames::is_full() const noexcept { return weight_ > max_frame_bytes; }

bool SealedFrames::store(std::int64_t offset, Bytes bytes) {
  if (!stream_.store(offset, bytes)) return false;
  for (BitReader in{stream_.readable()}; !is_full(); stream_.consume_leaving(in.bytes_left())) {
    const auto frame = take_frame(in);
    if (!in.ok()) break;
    Buffer owned{frame.begin(), frame.end()};
    const auto tick = decoded_.tick;
    if (!decoder_.decode(owned, decoded_) || decoded_.ticks != 1) {
      decoded_.tick = tick;
      throw std::runtime_error{"the server sent a malformed frame"};
    }
    frames_.push_back({std::move(owned), decoded_});
    weight_ += frames_.back().weight();
    on_sealed_(decoded_);
  }
  return true;
}

void SealedFrames::forget_through(std::int64_t tick) noexcept {
  for (; !frames_.empty() && frames_.front().frame.tick <= tick; frames_.pop_front())
    weight_ -= frames_.front().weight();
}

}  // namespace tactus
