#pragma once

#include <optional>

#include "packets/tick_header.hpp"
#include "transport/acknowledgements.hpp"

namespace tactus {

// What a room says to all its seats after a step.
struct Broadcast {
  [[nodiscard]] bool has_new_state() const noexcept { return state_is_due && !resting; }

  std::int64_t tick = 0;
  TimePoint due;  // when that tick was due, with all skipped time counted
  SkippedTime skipped;
  bool late = false;
  Duration started_late{};  // if so, how long after it was due the step began
  bool state_is_due = false;
  bool resting = false;  // this is for a slot of a pause, and that tick is not new
};

// Makes the tick headers for one client: the room's time, what that has skipped, and how early the client's input came.
class TimeReporter {
 public:
  explicit TimeReporter(Rate tick_rate) noexcept : hertz_{tick_rate.hertz()} {}

  // For each packet that was read whole. `tick` is the room's.
  void on_packet(PacketNumber packet, std::int64_t tick) noexcept {
    newest_packet_ = std::max(newest_packet_, packet);
    heard_at_tick_ = tick;
  }
  // False if a newer packet has already repeated or replaced this one's inputs.
  [[nodiscard]] bool on_input(PacketNumber packet, std::int64_t stamp, TimePoint arrival) noexcept;
  void on_new_connection() noexcept { announced_.reset(); }
  // Before a packet that has no header, whose acknowledgement must not end an announcement.
  void skip_packet(const SendLog& sent) noexcept {
    if (sent.newest_acked() < announced_in_) announced_in_ = sent.next() + 1;
  }

  [[nodiscard]] TickHeader header_for(const Broadcast& broadcast, const SendLog& sent, TimePoint now) noexcept;

 private:
  struct NewestInput {
    PacketNumber packet = -1;
    std::int64_t stamp = 0;
    TimePoint arrival;
  };

  double hertz_;
  PacketNumber newest_packet_ = -1;
  std::optional<NewestInput> newest_input_;
  std::int64_t heard_at_tick_ = 0;
  // The skipped time goes in every packet from this one on, until one of them is acknowledged.
  std::optional<SkippedTime> announced_;
  PacketNumber announced_in_ = 0;
};

}  // namespace tactus
