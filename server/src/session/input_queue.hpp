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

  // Whether the game will have had this many presses in all, once it has had this tick's input. The count wraps.
  [[nodiscard]] bool has_presses_by(std::uint16_t presses, std::int64_t tick) const noexcept;
  // Whether something that is stamped with a tick has yet to wait for it. What is over a second ahead does not.
  [[nodiscard]] bool is_early(std::int64_t stamp, std::int64_t tick) const noexcept {
    return stamp > tick && stamp - tick <= max_lead_ticks_;
  }

  // In a pause no tick is coming, so nothing waits for one.
  [[nodiscard]] PlayerInput take(PlayerId player, std::int64_t tick, bool paused = false) noexcept;

 private:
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
