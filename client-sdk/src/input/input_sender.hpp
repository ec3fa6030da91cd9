#pragma once

#include <cmath>
#include <optional>

#include <tactus/time.hpp>

#include "input/controls.hpp"
#include "input/input_forecast.hpp"
#include "input/lead_estimator.hpp"
#include "transport/packet.hpp"

namespace tactus {

// Stamps each change of the controls with the first tick that it can reach in time, and repeats it until acknowledged.
class InputSender {
 public:
  // `reachable_slot` is a first guess at where on the room's grid a packet sent now would arrive.
  InputSender(const Schema& schema, Rate rate, bool with_drawn_ticks, double reachable_slot, TimePoint now);

  // Call it once a poll. It is true about once a tick: at the last poll that can still make that tick.
  [[nodiscard]] bool is_due(TimePoint now) noexcept;
  // `skipped` is the room's lost and paused slots.
  void write(BitWriter& out, PacketNumber packet, TimePoint now, std::int64_t skipped, const Controls& controls);
  // Instead, while nothing can be sent: a press still gets its own time and aim. The packet is the next that will go.
  void note_press(PacketNumber packet, TimePoint now, std::int64_t skipped, const Controls& controls);

  // It lasts until the next `write`.
  [[nodiscard]] InputForecast forecast(TimePoint now, std::int64_t skipped, const Controls& controls) const noexcept;

  void on_acked(PacketNumber packet) noexcept;
  // After a datagram's acknowledgements, with the newest of them, and the first tick whose step had that.
  void on_datagram(PacketNumber named, std::int64_t tick) noexcept { receipts_.on_datagram(named, tick); }
  // The server's report of how many ticks early this packet's input came. Returns how long the packet took, give or
  // take a constant.
  [[nodiscard]] std::optional<Duration> on_margin(PacketNumber packet, double margin_ticks, std::int64_t skipped);

 private:
  struct Sent {
    PacketNumber packet = 0;
    double local_slot = 0;
    std::int64_t stamp = 0;
  };

  // Of each change in the block.
  struct Unacknowledged {
    PacketNumber first_packet = 0;
    bool has_press = false;
  };

  [[nodiscard]] double local_slot(TimePoint time) const noexcept { return to_seconds(time - epoch_) * hertz_; }

  [[nodiscard]] InputState state_to_send(const Controls& controls, std::int64_t stamp) noexcept;
  void take(PacketNumber packet, TimePoint now, std::int64_t skipped, const Controls& controls);
  [[nodiscard]] bool has_new_press(const Controls& controls) const noexcept {
    return format_.declared(controls.presses) != state_.presses;
  }
  void note_change(const InputChange& change, PacketNumber packet);
  void make_room_for_change() noexcept;

  InputFormat format_;
  double hertz_;
  TimePoint epoch_;
  double first_lead_;

  // The slot at which a packet arrives, less the local slot at which it left.
  double lead_;
  LeadEstimator leads_;

  Ring<Sent> sent_;

  double last_poll_ = 0;
  double poll_gap_ = 1;
  double last_send_ = -1;
  double last_reached_ = 0;

  InputBlock block_;
  Ring<Unacknowledged> unacknowledged_;
  InputState state_;
  Ring<InputChange> history_;  // acknowledged or not, for prediction
  PressReceipts receipts_{state_};
  std::optional<std::int64_t> press_stamp_;
  std::array<PacketNumber, max_buttons> pressed_in_{};  // the first packet with each counter's present value
};

}  // namespace tactus
