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

void InputQueue::add(const InputBlock& block, std::int64_t tick) {
  const auto latest = tick + max_lead_ticks_;
  const auto first = std::min(block.changes.front().tick, latest);
  while (!waiting_.empty() && waiting_.back().tick >= first) waiting_.pop_back();

  for (std::size_t index = 0; index < block.changes.size(); ++index) {
    const auto& change = block.changes[index];
    if (change.state == (waiting_.empty() ? current_ : waiting_.back().state)) continue;
    if (waiting_.size() == max_waiting) waiting_.pop_back();
    waiting_.push_back({std::min(change.tick, latest), change.state});
  }
  known_presses_ = block.changes.back().state.presses;
  // A late input still gets its turn, on the next tick.
  held_through_ = std::clamp(block.stamp, tick + 1, latest) + hold_ticks_;
}

bool InputQueue::has_presses_by(std::uint16_t presses, std::int64_t tick) const noexcept {
  const auto due = waiting_.partition_point([&](const InputChange& change) { return change.tick <= tick; });
  return static_cast<std::int16_t>(total_of((due > 0 ? waiting_[due - 1].state : current_).presses) - presses) >= 0;
}

PlayerInput InputQueue::take(PlayerId player, std::int64_t tick, bool paused) noexcept {
  const InputChange* press = nullptr;
  std::size_t due = 0;
  for (; due < waiting_.size() && (paused || waiting_[due].tick <= tick); ++due) {
    current_ = waiting_[due].state;
    if (format_->rewinds() && press == nullptr && has_new_press(current_)) press = &waiting_[due];
  }

  auto input =
      format_->input_of(player, tick <= held_through_ ? current_ : format_->released(current_), given_presses_);
  // A press that came late, or with later changes behind it, is still judged by its own aim and its own picture.
  if (press != nullptr) {
    const auto lateness = rate_.span_of(std::clamp<std::int64_t>(tick - press->tick, 0, UINT16_MAX));
    input.axes = format_->axis_values(press->state);
    input.view_lag =
        InputFormat::lag_value(format_->quantise_lag(InputFormat::lag_value(press->state.view_lag) + lateness));
  }
  waiting_.drop_front(due);
  return input;
}

bool InputQueue::has_new_press(const InputState& state) const noexcept {
  for (std::size_t button = 0; button < format_->button_count(); ++button) {
    if (presses_owed(state.presses[button], given_presses_[button]) > 0) return true;
  }
  return false;
}

}  // namespace tactus
