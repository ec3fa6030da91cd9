#pragma once

#include <tactus/time.hpp>

#include "peer/live_room.hpp"

namespace tactus {

// One player's inputs, from when they arrive until their tick. Whatever the client sends, each step gets one input.
class InputQueue {
 public:
  InputQueue(const InputFormat& format, Rate rate);

  [[nodiscard]] LiveInputs live() const;
  void go_on_from(const LiveInputs& live);

  // What a block's uncounted buttons stand at.
  [[nodiscard]] const PressCounters& known_presses() const noexcept { return known_presses_; }
  // A block replaces what older ones said about its ticks. `tick` is the latest that was run.
  void add(const InputBlock& block, std::int64_t tick);

  // How many presses the game is yet to have, of a total that wraps.
  [[nodiscard]] int presses_until(std::uint16_t total) const noexcept {
    return tactus::presses_until(total, given_presses_);
  }
  // Whether something that is stamped with a tick has yet to wait for it. What is over a second ahead does not.
  [[nodiscard]] bool is_early(std::int64_t stamp, std::int64_t tick) const noexcept {
    return stamp > tick && stamp - tick <= max_lead_ticks_;
  }

  using PressCounts = decltype(PlayerInput::presses);

  // What goes with an input that has presses.
  struct PressDetails {
    DrawnTicks drawn;
    std::optional<PressCounts> stale;  // which the game does not get
  };

  // Fills in an input that so far has only its player. In a pause no tick is coming, so nothing waits for one. Presses
  // beyond the most wait for a later step.
  [[nodiscard]] PressDetails take(PlayerInput& input, std::int64_t tick, bool paused, int most_presses) noexcept;

 private:
  // Returns whether the game gets any.
  bool take_presses(const InputChange& change, std::int64_t tick, int& most_presses, PressCounts& fresh,
                    std::optional<PressCounts>& stale) noexcept;
  void aim_as_at(const InputChange& press, std::int64_t tick, InputState& state, DrawnTicks& drawn) const noexcept;
  [[nodiscard]] bool has_new_press(const InputState& state) const noexcept;

  const InputFormat* format_;
  Rate rate_;
  std::int64_t hold_ticks_;
  std::int64_t max_lead_ticks_;
  Ring<InputChange> waiting_{4};  // for their ticks, or with presses that wait for a command
  InputState current_;
  std::int64_t current_tick_ = INT64_MIN;
  std::int64_t held_through_ = 0;
  PressCounters known_presses_{};
  PressCounters given_presses_{};
};

}  // namespace tactus
