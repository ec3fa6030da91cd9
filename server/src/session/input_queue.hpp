#pragma once

#include <tactus/time.hpp>

#include "input/input_codec.hpp"

namespace tactus {

// One player's inputs, from when they arrive until their tick. Whatever the client sends, each step gets one input.
class InputQueue {
 public:
  InputQueue(const InputFormat& format, Rate rate);

  // What a block's uncounted buttons stand at.
  [[nodiscard]] const PressCounters& known_presses() const noexcept { return known_presses_; }
  // A block replaces what older ones said about its ticks. `tick` is the latest that was run.
  void add(const InputBlock& block, std::int64_t tick);

  [[nodiscard]] PlayerInput take(PlayerId player, std::int64_t tick) noexcept;

 private:
  [[nodiscard]] int presses_owed(const InputState& state, std::size_t button) const noexcept;
  [[nodiscard]] bool has_new_press(const InputState& state) const noexcept;

  const InputFormat* format_;
  Rate rate_;
  std::int64_t hold_ticks_;
  std::int64_t max_lead_ticks_;
  Ring<InputChange> waiting_;
  InputState current_;
  std::int64_t held_through_ = 0;
  PressCounters known_presses_{};
  PressCounters given_presses_{};
};

}  // namespace tactus
