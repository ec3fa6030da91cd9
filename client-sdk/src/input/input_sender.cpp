#include "input/input_sender.hpp"

#include <algorithm>
#include <cmath>

namespace tactus {
namespace {

// About two seconds. A late input costs one tick, so the slowest two are not worth waiting for.
constexpr std::size_t lead_samples = 128;
// In ticks. A lead that followed every sample would keep crossing a tick's boundary, and skip or repeat an input each
// time.
constexpr double lead_slack = 0.25;
constexpr std::size_t max_remembered_packets = 4096;
constexpr double history_seconds = 2;
// In ticks. The view lag wavers by one with the phase of each packet, and every change of it would cost bytes.
constexpr double view_lag_slack = 1.25;

}  // namespace

InputSender::InputSender(const Schema& schema, Rate rate, double reachable_slot, TimePoint now)
    : format_{schema}, hertz_{rate.hertz()}, epoch_{now}, lead_{reachable_slot}, state_{format_.quantise({}, {})} {
  history_.push_back({INT64_MIN, state_});
}

bool InputSender::is_due(TimePoint now) noexcept {
  const auto slot = local_slot(now);
  poll_gap_ += (std::min(slot - std::exchange(last_poll_, slot), 1.0) - poll_gap_) / 8;
  const auto reached = std::floor(slot + lead_ + poll_gap_);
  // The second test keeps a display at the tick rate from skipping a tick when its phase is on the boundary.
  if (std::exchange(last_reached_, reached) >= reached && slot - last_send_ < 0.9) return false;
  last_send_ = slot;
  return true;
}

void InputSender::write(BitWriter& out, PacketNumber packet, TimePoint now, std::int64_t skipped,
                        const Controls& controls) {
  const auto stamp = std::llround(std::ceil(local_slot(now) + lead_)) - skipped;
  const auto state = state_to_send(controls, stamp);
  for (std::size_t button = 0; button < format_.button_count(); ++button) {
    if (state.presses[button] == state_.presses[button]) continue;
    block_.counted.set(button);
    pressed_in_[button] = packet;
  }
  // After the server has lost time, the stamp goes back. The present state then replaces what was said of the future.
  if (state != state_ || stamp < block_.stamp) note_change({stamp, state}, packet);
  state_ = state;
  block_.stamp = stamp;

  const bool settled = block_.changes.empty();
  if (settled) block_.changes.push_back({stamp, state});
  format_.write(out, block_);
  if (settled) block_.changes.clear();

  if (sent_.size() == max_remembered_packets) sent_.pop_front();
  sent_.push_back({packet, local_slot(now), stamp});
}

InputState InputSender::held_state(const Controls& controls) const noexcept {
  const auto state = format_.quantise(controls.input, controls.presses);
  return controls.abandoned ? format_.released(state) : state;
}

// For lag compensation, the tick of a press gets the axes and the view of that very moment.
InputState InputSender::state_to_send(const Controls& controls, std::int64_t stamp) noexcept {
  auto state = held_state(controls);
  if (!format_.rewinds()) return state;
  if (state.presses != state_.presses) press_stamp_ = stamp;
  const bool at_press = press_stamp_ == stamp;
  if (at_press) state.axes = format_.quantise({controls.axes_at_press}, {}).axes;

  const auto ticks = static_cast<double>(stamp) - (at_press ? controls.view_tick_at_press : controls.view_tick);
  const auto lag = format_.quantise_lag(from_seconds(std::clamp(ticks / hertz_, 0.0, 60.0)));
  const auto drift = std::chrono::abs(InputFormat::lag_value(lag) - InputFormat::lag_value(state_.view_lag));
  state.view_lag = at_press || to_seconds(drift) * hertz_ > view_lag_slack ? lag : state_.view_lag;
  return state;
}

InputForecast InputSender::forecast(TimePoint now, std::int64_t skipped, const Controls& controls) const noexcept {
  auto current = held_state(controls);
  current.view_lag = state_.view_lag;
  const auto reached = local_slot(now) + lead_ - static_cast<double>(skipped);
  return {format_, history_, current, now, reached, hertz_, block_.stamp};
}

void InputSender::note_change(const InputChange& change, PacketNumber packet) {
  while (history_.size() > 1 && history_.back().tick >= change.tick) history_.pop_back();
  while (history_.size() > 1 && static_cast<double>(change.tick - history_[1].tick) > history_seconds * hertz_) {
    history_.pop_front();
  }
  history_.push_back(change);

  while (!block_.changes.empty() && block_.changes.back().tick >= change.tick) {
    block_.changes.pop_back();
    first_packets_.pop_back();
  }
  if (block_.changes.size() == max_changes_per_packet) {
    block_.changes.pop_front();
    first_packets_.pop_front();
  }
  block_.changes.push_back(change);
  first_packets_.push_back(packet);
}

void InputSender::on_acked(PacketNumber packet) noexcept {
  const auto index = sent_.partition_point([&](const Sent& sent) { return sent.packet < packet; });
  if (index == sent_.size() || sent_[index].packet != packet) return;  // it carried no input

  for (; !first_packets_.empty() && first_packets_.front() <= packet; first_packets_.pop_front())
    block_.changes.pop_front();
  for (std::size_t button = 0; button < format_.button_count(); ++button) {
    if (pressed_in_[button] <= packet) block_.counted.reset(button);
  }
}

void InputSender::add_lead(double lead) {
  const auto rank = [this](double one) {
    if (one <= highest_leads_.back()) return;
    highest_leads_.back() = one;
    std::ranges::sort(highest_leads_, std::greater{});
  };
  if (leads_.size() == lead_samples) {
    const auto oldest = leads_.front();
    leads_.pop_front();
    if (oldest >= highest_leads_.back()) {
      highest_leads_.fill(-HUGE_VAL);
      for (std::size_t index = 0; index < leads_.size(); ++index) rank(leads_[index]);
    }
  }
  leads_.push_back(lead);
  rank(lead);
}

// The margin says when the packet arrived, whatever it was stamped with. So steering has no feedback loop to tune.
void InputSender::on_margin(PacketNumber packet, double margin_ticks, std::int64_t skipped) {
  while (!sent_.empty() && sent_.front().packet < packet) sent_.pop_front();
  if (sent_.empty() || sent_.front().packet != packet) return;
  const auto lead = static_cast<double>(sent_.front().stamp + skipped) - margin_ticks - sent_.front().local_slot;
  sent_.pop_front();
  add_lead(lead);

  const auto high = highest_leads_[leads_.size() * 2 / lead_samples];
  if (high <= lead_ && high > lead_ - lead_slack) return;
  // A server's margin is peer data. Far beyond any real tick, it must still not overflow a stamp.
  lead_ = std::clamp(high, -0x1p56, 0x1p56);
}

}  // namespace tactus
