#include "render/event_queue.hpp"

#include <algorithm>

namespace tactus {
namespace {

constexpr std::size_t max_waiting_event_bytes = std::size_t{16} << 20U;
// What an event costs besides its data.
constexpr std::size_t event_overhead_bytes = 64;

}  // namespace

bool EventQueue::add(std::int64_t tick, std::string_view data) {
  if (waiting_bytes_ > max_waiting_event_bytes) return false;
  waiting_bytes_ += data.size() + event_overhead_bytes;
  waiting_.push_back({tick, std::string{data}});
  return true;
}

bool EventQueue::add_step(std::int64_t tick, const StepOutput& output, PlayerId player) {
  return std::ranges::all_of(output.events, [&](const StepOutput::Message& event) {
    return event.player.value_or(player) != player || add(tick, output.view(event.text));
  });
}

std::span<const Event> EventQueue::take_until(double tick) {
  waiting_.erase(waiting_.begin(), waiting_.begin() + std::ssize(taken_));
  taken_.clear();
  for (const auto& event : waiting_) {
    if (static_cast<double>(event.tick) > tick) break;
    taken_.push_back({event.tick, event.data});
    waiting_bytes_ -= event.data.size() + event_overhead_bytes;
  }
  return taken_;
}

}  // namespace tactus
