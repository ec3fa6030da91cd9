#include "room/checkpointer.hpp"

#include "util/running_room.hpp"

namespace tactus {
namespace {

constexpr Duration piece_interval = std::chrono::milliseconds{250};
constexpr std::size_t usual_logged_bytes = 4096;
// With more than this, the frames are dropped, and an image takes their place.
constexpr std::size_t max_logged_bytes = std::size_t{4} << 20U;

}  // namespace

Checkpointer::Checkpointer(const Settings& settings, CheckpointPiece& piece, const Seating& setup)
    : piece_{&piece},
      image_interval_{settings.options.checkpoint_interval},
      encoder_{settings.input_format},
      frames_follow_{setup.tick},
      handed_tick_{setup.tick} {
  piece.room.setup = setup;
  piece.frames.reserve(usual_logged_bytes);
  frames_.reserve(2 * usual_logged_bytes);
}

void Checkpointer::add(const InputFrame& frame) {
  if (frames_.size() > max_logged_bytes) {
    frames_.clear();
    handed_bytes_ = 0;
    frames_follow_ = handed_tick_ = frame.tick - frame.ticks;
    next_image_ = TimePoint::min();
    encoder_.restart();
  }
  const auto bytes = encoder_.encode(frame);
  frames_.insert(frames_.end(), bytes.begin(), bytes.end());
  running_frames = {frames_follow_, frames_};
}

CheckpointPiece* Checkpointer::begin(TimePoint now) noexcept {
  const bool has_news = frames_.size() > handed_bytes_ || next_piece_ == TimePoint::min();
  if (!has_news || now < next_piece_ || piece_->is_ready.load(std::memory_order_acquire)) return nullptr;
  next_piece_ = now + piece_interval;
  piece_->is_whole = now >= next_image_;
  if (piece_->is_whole) next_image_ = now + image_interval_;
  return piece_;
}

void Checkpointer::hand_over() {
  const auto new_frames = frames_.begin() + static_cast<std::ptrdiff_t>(handed_bytes_);
  piece_->frames.assign(new_frames, frames_.end());
  piece_->frames_follow = handed_tick_;
  if (durable_tick() >= handed_tick_) {
    frames_.erase(frames_.begin(), new_frames);
    frames_follow_ = handed_tick_;
  }
  handed_bytes_ = frames_.size();
  handed_tick_ = piece_->room.setup.tick;
  encoder_.restart();
  running_frames = {};
  piece_->is_ready.store(true, std::memory_order_release);
}

}  // namespace tactus
