#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include <tactus/frame.hpp>

#include "step_output.hpp"

namespace tactus {

// Events that wait for the render time to reach their tick.
class EventQueue {
 public:
  // Each is false if too many are already waiting. The second takes those of a step that are for this player.
  [[nodiscard]] bool add(std::int64_t tick, std::string_view data);
  [[nodiscard]] bool add_step(std::int64_t tick, const StepOutput& output, PlayerId player);

  // Those up to the tick that have not been taken before. They last until the next call.
  [[nodiscard]] std::span<const Event> take_until(double tick);

 private:
  struct StoredEvent {
    std::int64_t tick;
    std::string data;
  };

  std::deque<StoredEvent> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::vector<Event> taken_;  // their data is still at the front of the queue
};

}  // namespace tactus
