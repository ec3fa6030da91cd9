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
  // What a frame is to say of an event.
  enum class News : std::uint8_t { happened, predicted, confirmed, cancelled };

  struct Due {
    std::vector<Event> shown;
    std::vector<Event> confirmed;
    std::vector<Event> cancelled;
  };

  // Each is false if too many are already waiting. The second takes those of a step that are for this player.
  [[nodiscard]] bool add(std::int64_t tick, std::string_view data, News news = News::happened);
  [[nodiscard]] bool add_step(std::int64_t tick, const StepOutput& output, PlayerId player);
  // These wait apart, as they overtake the others. One too many is lost.
  void add_unreliable(std::int64_t tick, std::string_view data);

  // Those up to the tick that have not been taken before. They last until the next call.
  [[nodiscard]] const Due& take_until(double tick);

 private:
  struct StoredEvent {
    std::int64_t tick;
    std::string data;
    News news;
  };

  struct Lane {
    [[nodiscard]] const StoredEvent* next_until(double tick) const noexcept {
      return taken < events.size() && static_cast<double>(events[taken].tick) <= tick ? &events[taken] : nullptr;
    }

    std::deque<StoredEvent> events;
    std::size_t taken = 0;  // their data is still at the front
  };

  Lane reliable_;
  Lane unreliable_;
  std::size_t waiting_bytes_ = 0;
  Due due_;
};

[[nodiscard]] inline bool is_for(const StepOutput::Message& event, PlayerId player) noexcept {
  return event.player.value_or(player) == player;
}

}  // namespace tactus
