#pragma once

#include <algorithm>
#include <deque>
#include <string>

#include "render/event_queue.hpp"

namespace tactus {

// Shows each event once, though a rollback makes it again and may move it. Events are the same if their bytes are, and
// their ticks are within a window; they are matched one to one, in order.
class EventMatcher {
 public:
  // The queue must outlive it.
  EventMatcher(EventQueue& queue, PlayerId player, std::int64_t window_ticks) noexcept
      : queue_{&queue}, player_{player}, window_ticks_{window_ticks} {}

  // Once for each verified tick. It confirms what was shown, shows what was not, and cancels what is overdue.
  // False if too many events are waiting.
  [[nodiscard]] bool add_verified(std::int64_t tick, const StepOutput& output);

  // The predicted ticks are to be stepped again.
  void roll_back() noexcept;
  // `actions` counts the player's own presses and commands that have led to it.
  void add_predicted(std::int64_t tick, const StepOutput& output, std::int64_t actions);
  // Shows the predicted events that the render time has reached, unless they have been shown already.
  void show_until(double tick);

  // As each frame is sealed, with the actions that were sealed before it. What follows from a later action may yet
  // come.
  void postpone(std::int64_t tick, std::int64_t sealed_actions) noexcept;

  // No more will be verified.
  void cancel_all();

 private:
  struct Guess {
    std::int64_t tick = 0;
    std::string data;
    std::int64_t actions = 0;
    std::int64_t latest_tick = tick;  // to which a late action may have moved it
    bool is_current = false;          // for one that was shown: the present prediction has it too
  };

  [[nodiscard]] bool is_same(const Guess& shown, std::int64_t tick, std::string_view data) const noexcept {
    return shown.data == data && tick >= shown.tick - window_ticks_ && tick <= shown.latest_tick + window_ticks_;
  }
  void cancel_before(std::int64_t tick);

  EventQueue* queue_;
  PlayerId player_;
  std::int64_t window_ticks_;
  std::deque<Guess> predicted_;  // that the render time has yet to reach
  std::deque<Guess> shown_;      // and neither confirmed nor cancelled
};

}  // namespace tactus
