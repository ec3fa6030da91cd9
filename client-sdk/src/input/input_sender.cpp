#include "input/input_sender.hpp"

#include <algorithm>
#include <cmath>

namespace tactus {
namespace {

// In ticks. A lead that followed every sample would keep crossing a tick's boundary, and skip or repeat an input each
// time.
constexpr double lead_slack = 0.25;
constexpr std::size_t max_remembered_packets = 4096;
constexpr double history_seconds = 2;
// In ticks. The view lag wavers by one with the phase of each packet, and every change of it would cost bytes.
constexpr double view_lag_slack = 1.25;

DrawnTicks drawn_ticks_of(const Picture& picture, std::int64_t stamp) noexcept {
  DrawnTicks drawn{.ahead_count = static_cast<std::uint8_t>(picture.ahead_count)};
  if (const auto [from, to] = picture.between; to > from + 1 && to < stamp && stamp - from <= UINT16_MAX) {
    drawn.age = static_cast<std::uint16_t>(stamp - from);
    drawn.apart = static_cast<std::uint16_t>(to - from);
  }
  for (std::size_t at = 0; at < picture.ahead_count; ++at) {
    const auto lead = (picture.ahead[at].tick - static_cast<double>(stamp)) * DrawnTicks::leads_per_tick;
    drawn.ahead_indices[at] = picture.ahead[at].index;
    drawn.ahead_leads[at] = static_cast<std::int16_t>(std::clamp<double>(std::round(lead), INT16_MIN, INT16_MAX));
  }
  return drawn;
}

}  // namespace

InputSender::InputSender(const Schema& schema, Rate rate, bool with_drawn_ticks, double reachable_slot, TimePoint now)
    : format_{schema},
      hertz_{rate.hertz()},
      epoch_{now},
      first_lead_{reachable_slot},
      lead_{reachable_slot},
      state_{format_.quantise({}, {})} {
  history_.push_back({INT64_MIN, state_});
  block_.with_drawn_ticks = with_drawn_ticks;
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

void InputSender::take(PacketNumber packet, TimePoint now, std::int64_t skipped, const Controls& controls) {
  const auto stamp = std::llround(std::ceil(local_slot(now) + lead_)) - skipped;
  const auto state = state_to_send(controls, stamp);
  for (std::size_t button = 0; button < format_.button_count(); ++button) {
    if (state.presses[button] == state_.presses[button]) continue;
    block_.counted.set(button);
    pressed_in_[button] = packet;
  }
  if (state.presses != state_.presses) receipts_.add(packet, state);
  // After the server has lost time, the stamp goes back. The present state then replaces what was said of the future.
  if (state != state_ || stamp < block_.stamp) note_change({stamp, state}, packet);
  state_ = state;
  block_.stamp = stamp;
}

void InputSender::note_press(PacketNumber packet, TimePoint now, std::int64_t skipped, const Controls& controls) {
  if (has_new_press(controls)) take(packet, now, skipped, controls);
}

void InputSender::write(BitWriter& out, PacketNumber packet, TimePoint now, std::int64_t skipped,
                        const Controls& controls) {
  take(packet, now, skipped, controls);

  const bool settled = block_.changes.empty();
  if (settled) block_.changes.push_back({block_.stamp, state_});
  format_.write(out, block_);
  if (settled) block_.changes.clear();

  if (sent_.size() == max_remembered_packets) sent_.pop_front();
  sent_.push_back({packet, local_slot(now), block_.stamp});
}

// The tick of a press gets the axes and the picture of that very moment.
InputState InputSender::state_to_send(const Controls& controls, std::int64_t stamp) noexcept {
  if (has_new_press(controls)) press_stamp_ = stamp;
  const bool at_press = press_stamp_ == stamp;
  auto state = controls.state(format_, at_press);
  if (stamp == block_.stamp) state = format_.with_peaks_of(state, state_);
  if (!format_.rewinds()) return state;

  const auto& picture = at_press ? controls.picture_at_press : controls.picture;
  const auto lag =
      format_.quantise_lag(from_seconds(std::clamp((static_cast<double>(stamp) - picture.tick) / hertz_, 0.0, 60.0)));
  const auto drift = std::chrono::abs(InputFormat::lag_value(lag) - InputFormat::lag_value(state_.view_lag));
  state.view_lag = at_press || to_seconds(drift) * hertz_ > view_lag_slack ? lag : state_.view_lag;
  if (at_press && block_.with_drawn_ticks) state.drawn = drawn_ticks_of(picture, stamp);
  return state;
}

InputForecast InputSender::forecast(TimePoint now, std::int64_t skipped, const Controls& controls) const noexcept {
  auto current = controls.state(format_, has_new_press(controls));
  current.view_lag = state_.view_lag;
  const auto reached = local_slot(now) + lead_ - static_cast<double>(skipped);
  return {format_, history_, current, now, reached, hertz_, block_.stamp, &receipts_};
}

void InputSender::note_change(const InputChange& change, PacketNumber packet) {
  while (history_.size() > 1 && history_.back().tick >= change.tick) history_.pop_back();
  while (history_.size() > 1 && static_cast<double>(change.tick - history_[1].tick) > history_seconds * hertz_) {
    history_.pop_front();
  }
  history_.push_back(change);

  bool has_press = change.state.presses != state_.presses;
  while (!block_.changes.empty() && block_.changes.back().tick >= change.tick) {
    has_press = has_press || unacknowledged_.back().has_press;
    block_.changes.pop_back();
    unacknowledged_.pop_back();
  }
  if (block_.changes.size() == max_changes_per_packet) make_room_for_change();
  block_.changes.push_back(change);
  unacknowledged_.push_back({packet, has_press});
}

// Those with a press go last, so that after an outage each still has its own time and aim.
void InputSender::make_room_for_change() noexcept {
  std::size_t spare = 0;
  while (spare < unacknowledged_.size() && unacknowledged_[spare].has_press) ++spare;
  for (spare %= unacknowledged_.size(); spare > 0; --spare) {
    block_.changes[spare] = block_.changes[spare - 1];
    unacknowledged_[spare] = unacknowledged_[spare - 1];
  }
  block_.changes.pop_front();
  unacknowledged_.pop_front();
}

void InputSender::on_acked(PacketNumber packet) noexcept {
  const auto index = sent_.partition_point([&](const Sent& sent) { return sent.packet < packet; });
  if (index == sent_.size() || sent_[index].packet != packet) return;  // it carried no input

  receipts_.on_acked(packet);
  for (; !unacknowledged_.empty() && unacknowledged_.front().first_packet <= packet; unacknowledged_.pop_front())
    block_.changes.pop_front();
  for (std::size_t button = 0; button < format_.button_count(); ++button) {
    if (pressed_in_[button] <= packet) block_.counted.reset(button);
  }
}

// The margin says when the packet arrived, whatever it was stamped with. So steering has no feedback loop to tune.
std::optional<Duration> InputSender::on_margin(PacketNumber packet, double margin_ticks, std::int64_t skipped) {
  while (!sent_.empty() && sent_.front().packet < packet) sent_.pop_front();
  if (sent_.empty() || sent_.front().packet != packet) return std::nullopt;
  const auto sent = sent_.front();
  sent_.pop_front();
  // A server's margin is peer data. Far beyond any real tick, it must still not overflow a stamp.
  const auto needed =
      std::clamp(static_cast<double>(sent.stamp + skipped) - margin_ticks - sent.local_slot, -0x1p56, 0x1p56);
  leads_.add(sent.local_slot / hertz_, needed / hertz_);
  if (const auto lead = leads_.lead() * hertz_; lead > lead_ || lead <= lead_ - lead_slack) lead_ = lead;
  return from_seconds(std::clamp((needed - first_lead_) / hertz_, -1e6, 1e6));
}

}  // namespace tactus
