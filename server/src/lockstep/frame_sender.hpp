#pragma once

#include "messages/control.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// Sends one client the stream of sealed frames. Every packet repeats all that is not acknowledged, so a loss costs no
// round trip. What would make that too long goes once through the reliable channel instead.
class FrameSender {
 public:
  void push(Bytes frame, ReliableSender& outbox) {
    tail_.insert(tail_.end(), frame.begin(), frame.end());
    if (tail_.size() > max_repeated_bytes) flush(outbox);
  }

  void flush(ReliableSender& outbox) {
    for (Bytes rest = tail_; !rest.empty();) {
      const auto piece = rest.first(std::min(rest.size(), max_message_bytes));
      outbox.push(MessageType::frames, {encode_counter(offset_), piece});
      offset_ += std::ssize(piece);
      rest = rest.subspan(piece.size());
    }
    tail_.clear();
  }

  // The most that `write` needs.
  [[nodiscard]] std::int64_t bits() const noexcept { return 48 + 8 * std::ssize(tail_); }

  void write(BitWriter& out, PacketNumber packet) {
    out.bits(static_cast<std::uint64_t>(offset_), 24);
    out.golomb(tail_.size(), 4);
    out.bytes(tail_);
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
