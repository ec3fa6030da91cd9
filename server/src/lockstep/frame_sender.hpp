#pragma once

#include <tactus/limits.hpp>

#include "messages/frames.hpp"
#include "packets/frame_tail.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// Sends one client the stream of sealed frames. Every packet repeats all that is not acknowledged, so a loss costs no
// round trip. What would make that too long goes once through the reliable channel instead.
class FrameSender {
 public:
  FrameSender() { tail_.reserve(2 * max_repeated_bytes); }

  void push(Bytes frame, ReliableSender& stream) {
    tail_.insert(tail_.end(), frame.begin(), frame.end());
    if (tail_.size() > max_repeated_bytes) flush(stream);
  }

  void flush(ReliableSender& stream) {
    for (Bytes rest = tail_; !rest.empty();) {
      const auto piece = rest.first(std::min(rest.size(), max_message_bytes));
      write_frames(stream, {offset_, piece});
      offset_ += std::ssize(piece);
      rest = rest.subspan(piece.size());
    }
    tail_.clear();
  }

  // The most that `write` needs.
  [[nodiscard]] std::int64_t bits() const noexcept { return frame_tail_bits({offset_, tail_}); }

  void write(BitWriter& out, PacketNumber packet) {
    write_frame_tail(out, {offset_, tail_});
    if (sent_.size() == max_remembered_packets) sent_.pop_front();
    sent_.push_back({packet, offset_ + std::ssize(tail_)});
  }

  void on_acked(PacketNumber packet) noexcept {
    for (; !sent_.empty() && sent_.front().packet <= packet; sent_.pop_front()) {
      if (sent_.front().packet < packet || sent_.front().end <= offset_) continue;
      tail_.erase(tail_.begin(), tail_.begin() + static_cast<std::ptrdiff_t>(sent_.front().end - offset_));
      offset_ = sent_.front().end;
    }
  }

 private:
  static constexpr std::size_t max_repeated_bytes = 600;
  static constexpr std::size_t max_remembered_packets = 4096;

  struct Sent {
    PacketNumber packet = 0;
    std::int64_t end = 0;
  };

  Buffer tail_;
  std::int64_t offset_ = 0;  // of the tail
  Ring<Sent> sent_{32};
};

}  // namespace tactus
