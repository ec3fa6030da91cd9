#pragma once

#include <memory>

#include "session/shard_context.hpp"
#include "sim/hash_log.hpp"

namespace tactus {

// A lockstep room's own simulation as the authority: the hashes that clients are held to, and the state that they get.
class Authority {
 public:
  Authority(ShardContext& context, std::string_view room)
      : context_{&context}, room_{room}, hashes_{context.settings.options.tick_rate, 0} {}

  // After every step. The state must last until the next.
  void follow(std::int64_t tick, Bytes state, const Digest& digest) {
    tick_ = tick;
    state_ = state;
    hashes_.add(tick, digest);
    if (image_ && image_->packed && tick >= next_capture_) image_.reset();
  }

  // This tick's state, which all who ask share. Null while it is too soon after the last: however many clients join or
  // desync, a room copies its state at most four times a second, and has one copy at a time being packed.
  [[nodiscard]] std::shared_ptr<const StateCapture> capture() {
    if (image_) return image_->tick == tick_ ? image_ : nullptr;
    auto image = std::make_shared<StateCapture>();
    image->tick = tick_;
    image->chain = hashes_.chain();
    image->bytes.assign(state_.begin(), state_.end());
    context_->host.pack(image);
    ++context_->counters.state_captures;
    next_capture_ =
        tick_ + context_->settings.options.tick_rate.slots_in(std::chrono::milliseconds{250} - Duration{1}) + 1;
    return image_ = std::move(image);
  }

  [[nodiscard]] std::string_view room() const noexcept { return room_; }
  [[nodiscard]] std::int64_t tick() const noexcept { return tick_; }
  [[nodiscard]] Bytes state() const noexcept { return state_; }
  [[nodiscard]] const HashLog& hashes() const noexcept { return hashes_; }

 private:
  ShardContext* context_;
  std::string_view room_;
  std::int64_t tick_ = 0;
  Bytes state_;
  HashLog hashes_;
  std::shared_ptr<StateCapture> image_;
  std::int64_t next_capture_ = 0;
};

}  // namespace tactus
