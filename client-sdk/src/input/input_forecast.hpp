#pragma once

#include <cmath>

#include "input/input_codec.hpp"
#include "input/press_receipts.hpp"

namespace tactus {

// Which input the server will give each tick that a client has not heard of yet, if none is lost.
struct InputForecast {
  // The tick that an input set at this time would reach.
  [[nodiscard]] double tick_at(TimePoint time) const noexcept { return reached + to_seconds(time - now) * hertz; }

  [[nodiscard]] PlayerInput input_for(PlayerId player, std::int64_t tick) const noexcept {
    const auto& state = state_at(tick);
    const auto& before = state_at(tick - 1);
    PlayerInput input{.player = player, .axes = format.axis_values(state), .held = state.held};
    for (std::size_t button = 0; button < format.button_count(); ++button) {
      const auto presses = static_cast<std::uint16_t>(state.presses[button] - before.presses[button]);
      input.presses[button] = static_cast<std::uint8_t>(std::min<int>(presses, UINT8_MAX));
    }
    return input;
  }

  // For the tick after one of the server's scenes. It also has the presses that came too late for that scene, with the
  // axes of the first, as the server will give them.
  [[nodiscard]] PlayerInput input_after_scene(PlayerId player, std::int64_t scene_tick) const noexcept {
    auto input = input_for(player, scene_tick + 1);
    if (receipts == nullptr) return input;
    const auto [received, next_press] = receipts->at(scene_tick);
    for (std::size_t button = 0; button < format.button_count(); ++button) {
      const auto late = presses_owed(state_at(scene_tick).presses[button], received[button]);
      input.presses[button] = static_cast<std::uint8_t>(std::min(input.presses[button] + late, UINT8_MAX));
      if (late > 0 && next_press != nullptr) input.axes = format.axis_values(*next_press);
    }
    return input;
  }

  [[nodiscard]] const InputState& state_at(std::int64_t tick) const noexcept {
    return static_cast<double>(tick) >= reached ? current : sent_for(tick);
  }

  // The first tick that the controls as they are now can still be sent for.
  [[nodiscard]] std::int64_t next_tick() const noexcept {
    return std::max<std::int64_t>(stamp + 1, std::llround(std::ceil(reached)));
  }

  [[nodiscard]] const InputState& sent_for(std::int64_t tick) const noexcept {
    const auto later = sent.partition_point([&](const InputChange& change) { return change.tick <= tick; });
    return sent[std::max<std::size_t>(later, 1) - 1].state;
  }

  const InputFormat& format;
  const Ring<InputChange>& sent;  // never empty
  InputState current;
  TimePoint now;
  double reached = 0;
  double hertz = 0;
  std::int64_t stamp = 0;  // of the latest packet
  const PressReceipts* receipts = nullptr;
};

}  // namespace tactus
