#pragma once

#include <deque>
#include <string>
#include <vector>

#include "input/input_forecast.hpp"
#include "input_frame.hpp"
#include "messages/stale_presses.hpp"
#include "messages/timed_command.hpp"

namespace tactus {

// Predicts the input frames that follow the newest sealed one. Others hold their axes and buttons, and neither press
// nor command. The player's own presses and commands come on their ticks or, once those have been sealed without them,
// on the first tick that is still open, in the order that the server keeps.
class FramePredictor {
 public:
  // The player's own part of one frame, which is all that differs from one prediction to the next.
  struct OwnPart {
    [[nodiscard]] bool equals(const OwnPart& other) const noexcept;

    PlayerInput input;
    std::size_t first_command = 0;  // of those that are waiting
    std::size_t commands = 0;
    std::int64_t actions = 0;  // presses and commands in all, through this frame
  };

  explicit FramePredictor(PlayerId player) noexcept : player_{player} {}

  void note_command(const TimedCommand& command) {
    commands_.push_back({command.tick, command.presses, std::string{command.data}});
  }
  void note_stale_presses(const StalePresses& presses) noexcept { note_presses(presses.button, presses.count); }
  void on_sealed(const InputFrame& frame);
  // False until a sealed frame has the player in it.
  [[nodiscard]] bool can_predict() const noexcept { return is_seated_; }

  // The player's parts of this many frames. They last until the next call.
  [[nodiscard]] const std::vector<OwnPart>& own_parts(std::size_t count, const InputForecast& inputs);
  // The whole frame for one of the latest of those. It lasts until the next call of any method.
  [[nodiscard]] const InputFrame& frame(std::size_t index);

  // How many of the player's presses and commands the server has dealt with.
  [[nodiscard]] std::int64_t sealed_actions() const noexcept { return sealed_actions_; }

  // Fixes what the others are predicted to hold, until a sealed frame differs.
  void start_prediction() { predicted_others_ = sealed_; }
  [[nodiscard]] bool was_predicted(const InputFrame& sealed, const OwnPart& own) const noexcept;

 private:
  struct WaitingCommand {
    std::int64_t tick;
    std::uint16_t presses;
    std::string data;
  };

  // What carries on from a frame.
  struct Held {
    [[nodiscard]] std::optional<std::int64_t> ticks_left_at(std::int64_t later) const noexcept;

    std::int64_t tick = 0;
    std::vector<PlayerInput> inputs;  // without presses
    std::optional<std::int64_t> ticks_left;
  };

  void note_presses(std::size_t button, std::uint8_t count) noexcept;

  PlayerId player_;
  bool is_seated_ = false;
  Held sealed_;
  Held predicted_others_;
  PressCounters sealed_presses_{};
  std::deque<WaitingCommand> commands_;  // the session bounds them

  std::vector<OwnPart> parts_;
  std::int64_t sealed_actions_ = 0;
  InputFrame frame_;
};

}  // namespace tactus
