#include "render/event_queue.hpp"

#include <algorithm>
#include <utility>

namespace tactus {
namespace {

constexpr std::size_t max_waiting_event_bytes = std::size_t{16} << 20U;
constexpr std::size_t max_waiting_unreliable_events = 1024;
// What an event costs besides its data.
constexpr std::size_t event_overhead_bytes = 64;

}  // namespace

bool EventQueue::add(std::int64_t tick, std::string_view data, News news) {
  if (waiting_bytes_ > max_waiting_event_bytes) return false;
  waiting_bytes_ += data.size() + event_overhead_bytes;
  reliable_.events.push_back({tick, std::string{data}, news});
  return true;
}

void EventQueue::add_unreliable(std::int64_t tick, std::string_view data) {
  if (unreliable_.events.size() < max_waiting_unreliable_events)
    unreliable_.events.push_back({tick, std::string{data}, News::happened});
}

bool EventQueue::add_step(std::int64_t tick, const StepOutput& output, PlayerId player) {
  return std::ranges::all_of(output.events, [&](const StepOutput::Message& event) {
    return !is_for(event, player) || add(tick, output.view(event.text));
  });
}

const EventQueue::Due& EventQueue::take_until(double tick) {
  for (auto* lane : {&reliable_, &unreliable_})
    lane->events.erase(lane->events.begin(),
                       lane->events.begin() + static_cast<std::ptrdiff_t>(std::exchange(lane->taken, 0)));
  for (auto* list : {&due_.shown, &due_.confirmed, &due_.cancelled}) list->clear();
  for (;;) {
    const auto* reliable = reliable_.next_until(tick);
    const auto* unreliable =
        unreliable_.next_until(reliable != nullptr ? static_cast<double>(reliable->tick - 1) : tick);
    if (reliable == nullptr && unreliable == nullptr) return due_;
    ++(unreliable != nullptr ? unreliable_ : reliable_).taken;

    const auto& [at, data, news] = unreliable != nullptr ? *unreliable : *reliable;
    if (news == News::happened || news == News::predicted) due_.shown.push_back({at, data});
    if (news == News::happened || news == News::confirmed) due_.confirmed.push_back({at, data});
    if (news == News::cancelled) due_.cancelled.push_back({at, data});
    if (unreliable == nullptr) waiting_bytes_ -= data.size() + event_overhead_bytes;
  }
}

}  // namespace tactus
