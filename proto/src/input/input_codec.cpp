#include "input/input_codec.hpp"

#include <algorithm>
#include <cmath>

#include "input/drawn_ticks_codec.hpp"

namespace tactus {

InputFormat::InputFormat(const Schema& schema)
    : button_count_{static_cast<unsigned>(schema.buttons.size())},
      lag_levels_{static_cast<Word>(schema.max_rewind / lag_unit) + 1} {
  for (const auto& axis : schema.axes) {
    scalars_[axes_.size()] = axis.type == Field::Type::scalar;
    peaks_[axes_.size()] = std::ranges::count(schema.peak_axes, axis.name) > 0;
    axes_.emplace_back(axis);
  }
  for (const auto& button : schema.buttons) {
    const auto age = schema.max_press_age.find(button);
    max_press_ages_.push_back(age != schema.max_press_age.end() ? age->second : Duration::max());
  }
}

InputState InputFormat::quantise(const Input& input, const PressCounters& presses) const noexcept {
  InputState state{.held = low_bits(input.buttons.to_ullong(), button_count_), .presses = declared(presses)};
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) state.axes[axis] = axes_[axis].quantise(input.axes[axis]);
  return state;
}

PressCounters InputFormat::declared(const PressCounters& presses) const noexcept {
  PressCounters counters{};
  std::copy_n(presses.begin(), button_count_, counters.begin());
  return counters;
}

InputState InputFormat::released(InputState state) const noexcept {
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    if (scalars_[axis]) state.axes[axis] = axes_[axis].quantise(0);
  }
  state.held.reset();
  return state;
}

Word InputFormat::quantise_lag(Duration view_lag) const noexcept {
  return static_cast<Word>((std::clamp(view_lag, Duration{}, lag_value(lag_levels_ - 1)) + lag_unit / 2) / lag_unit);
}

std::array<double, max_axes> InputFormat::axis_values(const InputState& state) const noexcept {
  std::array<double, max_axes> values{};
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) values[axis] = axes_[axis].value(state.axes[axis]);
  return values;
}

InputState InputFormat::with_peaks_of(InputState state, const InputState& other) const noexcept {
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    if (peaks_[axis] && std::abs(axes_[axis].value(other.axes[axis])) > std::abs(axes_[axis].value(state.axes[axis])))
      state.axes[axis] = other.axes[axis];
  }
  return state;
}

PlayerInput InputFormat::input_of(PlayerId player, const InputState& state, PressCounters& given,
                                  int most_presses) const noexcept {
  PlayerInput input{
      .player = player, .axes = axis_values(state), .held = state.held, .view_lag = lag_value(state.view_lag)};
  for (std::size_t button = 0; button < button_count_; ++button) {
    const auto owed = presses_owed(state.presses[button], given[button]);
    if (owed > 0 && most_presses == 0) input.held.reset(button);
    input.presses[button] = static_cast<std::uint8_t>(std::min(owed, most_presses));
    most_presses -= input.presses[button];
    given[button] = static_cast<std::uint16_t>(given[button] + input.presses[button]);
  }
  return input;
}

void InputFormat::write(BitWriter& out, const InputBlock& block) const noexcept {
  const auto start = out;
  for (std::size_t first = 0; first < block.changes.size(); ++first) {
    out = start;
    write_from(out, block, first);
    if (out.bits_left() >= 1) return;
  }
  assert(false && "one change always fits");
}

void InputFormat::write_from(BitWriter& out, const InputBlock& block, std::size_t first) const noexcept {
  out.bits(static_cast<std::uint64_t>(block.stamp), 16);
  out.golomb(block.changes.size() - first - 1, 0);
  if (out.flag(block.counted.any())) out.bits(block.counted.to_ullong(), button_count_);

  const InputState* previous = nullptr;
  for (auto index = first; index < block.changes.size(); ++index) {
    const auto& [tick, state] = block.changes[index];
    out.count(block.stamp - tick, 0);
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      if (previous == nullptr || out.flag(state.axes[axis] != previous->axes[axis])) {
        out.bits(state.axes[axis], bits_for(axes_[axis].levels()));
      }
    }
    if (rewinds() && (previous == nullptr || out.flag(state.view_lag != previous->view_lag))) {
      out.bits(state.view_lag, bits_for(lag_levels_));
    }
    if (rewinds() && block.with_drawn_ticks && out.flag(!state.drawn.empty())) write_drawn_ticks(out, state.drawn);
    out.bits(state.held.to_ullong(), button_count_);
    for (std::size_t button = 0; button < button_count_; ++button) {
      if (!block.counted[button]) continue;
      if (previous == nullptr) {
        out.bits(state.presses[button], 16);
      } else {
        out.golomb(static_cast<std::uint16_t>(state.presses[button] - previous->presses[button]), 0);
      }
    }
    previous = &state;
  }
}

void InputFormat::read(BitReader& in, std::int64_t near_tick, const PressCounters& known, InputBlock& block) const {
  block.stamp = expand(in.bits(16), 16, near_tick);
  const auto count = in.golomb(0) + 1;
  block.counted = in.flag() ? in.bits(button_count_) : 0;
  if (count > max_changes_per_packet) in.fail();

  block.changes.clear();
  InputState state{.presses = known};
  while (in.ok() && block.changes.size() < count) {
    const bool first = block.changes.empty();
    const auto tick = block.stamp - in.count(0);
    if (!first && tick <= block.changes.back().tick) in.fail();
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      if (first || in.flag()) state.axes[axis] = static_cast<Word>(in.bits(bits_for(axes_[axis].levels())));
      if (state.axes[axis] >= axes_[axis].levels()) in.fail();
    }
    if (rewinds() && (first || in.flag())) state.view_lag = static_cast<Word>(in.bits(bits_for(lag_levels_)));
    if (state.view_lag >= lag_levels_) in.fail();
    state.drawn = rewinds() && block.with_drawn_ticks && in.flag() ? read_drawn_ticks(in) : DrawnTicks{};
    state.held = in.bits(button_count_);
    for (std::size_t button = 0; button < button_count_; ++button) {
      if (!block.counted[button]) continue;
      state.presses[button] = static_cast<std::uint16_t>(first ? in.bits(16) : state.presses[button] + in.golomb(0));
    }
    block.changes.push_back({tick, state});
  }
}

bool InputFormat::holds(const InputState& state) const noexcept {
  for (std::size_t axis = 0; axis < max_axes; ++axis) {
    if (state.axes[axis] >= (axis < axes_.size() ? axes_[axis].levels() : 1)) return false;
  }
  return (state.held >> button_count_).none() && state.view_lag < lag_levels_ &&
         (state.drawn.apart == 0 || state.drawn.apart < state.drawn.age) &&
         state.drawn.ahead_count <= DrawnTicks::max_ahead;
}

}  // namespace tactus
