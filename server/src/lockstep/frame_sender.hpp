#pragma once

#include <tactus/limits.hpp>

#include "messages/frames.hpp"
#include "packets/frame_tail.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// Sends one client the stream of sealed frames. Every packet repeats all that is not acknowledged, so a loss costs no
// round trip. What would make that too long goes once through the reliable channel instead. On a congested link,
// packets repeat only the newest, and a hole that a loss leaves is filled through that channel too.
class FrameSender {
 public:
  FrameSender() { tail_.reserve(2 * max_repeated_bytes); }

  void push(Bytes frame, ReliableSender& stream) {
    tail_.insert(tail_.end(), frame.begin(), frame.end());
    unsent_bytes_ += frame.size();
    if (tail_.size() > max_repeated_bytes) flush(stream);
  }

  void flush(ReliableSender& stream) { send_reliably(tail_.size(), stream); }
  // Where the stream goes on after that. The second is for a sender that has had no frame.
  [[nodiscard]] std::int64_t offset() const noexcept { return offset_; }
  void go_on_from(std::int64_t offset) noexcept { offset_ = offset; }

  // Before each `write`, which then repeats no more than fits in this many bytes.
  void begin(std::int64_t budget_bytes, ReliableSender& stream) {
    if (beyond_hole_ && beyond_hole_->begin > offset_)
      send_reliably(static_cast<std::size_t>(beyond_hole_->begin - offset_), stream);
    if (beyond_hole_) forget_through(std::exchange(beyond_hole_, std::nullopt)->end);
    chosen_bytes_ = std::min(std::max(static_cast<std::size_t>(std::max<std::int64_t>(budget_bytes, 0)), unsent_bytes_),
                             tail_.size());
  }

  [[nodiscard]] std::size_t unacknowledged_bytes() const noexcept { return tail_.size(); }

  // The most that `write` needs.
  [[nodiscard]] std::int64_t bits() const noexcept { return frame_tail_bits(chosen()); }

  void write(BitWriter& out, PacketNumber packet) {
    write_frame_tail(out, chosen());
    unsent_bytes_ = 0;
    if (sent_.size() == max_remembered_packets) sent_.pop_front();
    sent_.push_back({packet, chosen().offset, offset_ + std::ssize(tail_)});
  }

  void on_acked(PacketNumber packet) noexcept {
    for (; !sent_.empty() && sent_.front().packet <= packet; sent_.pop_front()) {
      const auto& sent = sent_.front();
      if (sent.packet < packet) continue;
      if (sent.begin <= offset_) {
        forget_through(sent.end);
      } else {
        beyond_hole_ = sent;
      }
    }
  }

 private:
  static constexpr std::size_t max_repeated_bytes = 600;
  static constexpr std::size_t max_remembered_packets = 4096;

  struct Sent {
    PacketNumber packet = 0;
    std::int64_t begin = 0;
    std::int64_t end = 0;
  };

  [[nodiscard]] FrameTail chosen() const noexcept {
    return {offset_ + std::ssize(tail_) - static_cast<std::int64_t>(chosen_bytes_), Bytes{tail_}.last(chosen_bytes_)};
  }

  void send_reliably(std::size_t bytes, ReliableSender& stream) {
    const auto first = Bytes{tail_}.first(bytes);
    for (std::size_t done = 0; done < bytes; done += max_message_bytes) {
      write_frames(stream, {offset_ + static_cast<std::int64_t>(done),
                            first.subspan(done, std::min(bytes - done, max_message_bytes))});
    }
    forget_through(offset_ + std::ssize(first));
  }

  void forget_through(std::int64_t end) noexcept {
    if (end > offset_)
      tail_.erase(tail_.begin(), tail_.begin() + static_cast<std::ptrdiff_t>(end - std::exchange(offset_, end)));
  }

  Buffer tail_;
  std::int64_t offset_ = 0;       // of the tail
  std::size_t unsent_bytes_ = 0;  // at its end, as are the next
  std::size_t chosen_bytes_ = 0;
  Ring<Sent> sent_{32};
  std::optional<Sent> beyond_hole_;
};

}  // namespace tactus
