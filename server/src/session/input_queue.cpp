#include "session/input_queue.hpp"

#include <algorithm>

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_waiting = 256;

}  // namespace

InputQueue::InputQueue(const InputFormat& format, Rate rate)
    : format_{&format},
      rate_{rate},
      hold_ticks_{rate.slots_in(250ms)},
      max_lead_ticks_{rate.slots_in(1s)},
      current_{format.quantise({}, {})} {}

LiveInputs InputQueue::live() const {
  LiveInputs live{{}, {current_tick_, current_}, held_through_, known_presses_, given_presses_};
  for (std::size_t index = 0; index < waiting_.size(); ++index) live.waiting.push_back(waiting_[index]);
  return live;
}

void InputQueue::go_on_from(const LiveInputs& live) {
  for (const auto& change : std::span{live.waiting}.first(std::min(live.waiting.size(), max_waiting)))
    waiting_.push_back(change);
  current_ = live.current.state;
  current_tick_ = live.current.tick;
  held_through_ = live.held_through;
  known_presses_ = live.known_presses;
  given_presses_ = live.given_presses;
}

void InputQueue::add(const InputBlock& block, std::int64_t tick) {
  const auto latest = tick + max_lead_ticks_;
  const auto first = std::min(block.changes.front().tick, latest);
  while (!waiting_.empty() && waiting_.back().tick >= first) waiting_.pop_back();

  for (std::size_t index = 0; index < block.changes.size(); ++index) {
    const auto& change = block.changes[index];
    if (waiting_.empty() ? change.state == current_ && !has_new_press(current_) : change.state == waiting_.back().state)
      continue;
    if (waiting_.size() == max_waiting) waiting_.pop_back();
    waiting_.push_back({std::min(change.tick, latest), change.state});
  }
  known_presses_ = block.changes.back().state.presses;
  // A late input still gets its turn, on the next tick.
  held_through_ = std::clamp(block.stamp, tick + 1, latest) + hold_ticks_;
}

InputQueue::PressDetails InputQueue::take(PlayerInput& input, std::int64_t tick, bool paused,
                                          int most_presses) noexcept {
  PressDetails details;
  const InputChange* press = nullptr;
  auto first_fresh = waiting_.size();
  std::size_t done = 0;
  std::size_t due = 0;
  for (; due < waiting_.size() && (paused || waiting_[due].tick <= tick); ++due) {
    const auto& change = waiting_[due];
    if (done == due && take_presses(change, tick, most_presses, input.presses, details.stale) && press == nullptr)
      press = &change;
    if (done == due && !has_new_press(change.state)) ++done;
    // A change comes again until the client knows that it has arrived.
    if (change.tick > current_tick_) first_fresh = std::min(first_fresh, due);
    current_tick_ = std::max(current_tick_, std::min(change.tick, tick));
    current_ = change.state;
  }

  auto state = tick <= held_through_ ? current_ : format_->released(current_);
  if (press != nullptr) aim_as_at(*press, tick, state, details.drawn);
  if (format_->has_peak_axes()) {
    for (auto index = due; index-- > first_fresh;) state = format_->with_peaks_of(state, waiting_[index].state);
  }
  input.axes = format_->axis_values(state);
  input.view_lag = InputFormat::lag_value(state.view_lag);
  input.held = state.held;
  // A button whose press still waits does not go down yet.
  for (std::size_t button = 0; button < format_->button_count(); ++button) {
    if (presses_owed(state.presses[button], given_presses_[button]) > 0) input.held.reset(button);
  }
  waiting_.drop_front(done);
  return details;
}

bool InputQueue::take_presses(const InputChange& change, std::int64_t tick, int& most_presses, PressCounts& fresh,
                              std::optional<PressCounts>& stale) noexcept {
  bool any = false;
  for (std::size_t button = 0; button < format_->button_count(); ++button) {
    const auto owed = std::min(presses_owed(change.state.presses[button], given_presses_[button]), most_presses);
    if (owed == 0) continue;
    const bool is_stale =
        rate_.span_of(std::clamp<std::int64_t>(tick - change.tick, 0, INT32_MAX)) > format_->max_press_age(button);
    if (is_stale && !stale) stale = PressCounts{};
    auto& count = is_stale ? (*stale)[button] : fresh[button];
    const auto more = std::min(owed, UINT8_MAX - count);
    count = static_cast<std::uint8_t>(count + more);
    given_presses_[button] = static_cast<std::uint16_t>(given_presses_[button] + more);
    most_presses -= more;
    any = any || !is_stale;
  }
  return any;
}

// A press that came late, or with later changes behind it, is still judged by its own aim and its own picture.
void InputQueue::aim_as_at(const InputChange& press, std::int64_t tick, InputState& state,
                           DrawnTicks& drawn) const noexcept {
  const auto lateness = std::clamp<std::int64_t>(tick - press.tick, 0, UINT16_MAX);
  state.axes = press.state.axes;
  state.view_lag = format_->quantise_lag(InputFormat::lag_value(press.state.view_lag) + rate_.span_of(lateness));
  drawn = press.state.drawn;
  if (drawn.age + lateness > UINT16_MAX) drawn.apart = 0;
  drawn.age = drawn.apart > 0 ? static_cast<std::uint16_t>(drawn.age + lateness) : 0;
  for (auto& lead : std::span{drawn.ahead_leads}.first(drawn.ahead_count))
    lead = static_cast<std::int16_t>(
        std::max<double>(lead - static_cast<double>(lateness) * DrawnTicks::leads_per_tick, INT16_MIN));
}

bool InputQueue::has_new_press(const InputState& state) const noexcept {
  for (std::size_t button = 0; button < format_->button_count(); ++button) {
    if (presses_owed(state.presses[button], given_presses_[button]) > 0) return true;
  }
  return false;
}

}  // namespace tactus
