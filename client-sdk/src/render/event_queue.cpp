#include "render/event_queue.hpp"

#include <algorithm>
#include <utility>

namespace tactus {
namespace {

constexpr std::size_t max_waiting_event_bytes = std::size_t{16} << 20U;
// What an event costs besides its data.
constexpr std::size_t event_overhead_bytes = 64;

}  // namespace

bool EventQueue::add(std::int64_t tick, std::string_view data, News news) {
  if (waiting_bytes_ > max_waiting_event_bytes) return false;
  waiting_bytes_ += data.size() + event_overhead_bytes;
  waiting_.push_back({tick, std::string{data}, news});
  return true;
}

bool EventQueue::add_step(std::int64_t tick, const StepOutput& output, PlayerId player) {
  return std::ranges::all_of(output.events, [&](const StepOutput::Message& event) {
    return !is_for(event, player) || add(tick, output.view(event.text));
  });
}

const EventQueue::Due& EventQueue::take_until(double tick) {
  waiting_.erase(waiting_.begin(), waiting_.begin() + std::exchange(taken_, 0));
  for (auto* list : {&due_.shown, &due_.confirmed, &due_.cancelled}) list->clear();
  for (const auto& [at, data, news] : waiting_) {
    if (static_cast<double>(at) > tick) break;
    if (news == News::happened || news == News::predicted) due_.shown.push_back({at, data});
    if (news == News::happened || news == News::confirmed) due_.confirmed.push_back({at, data});
    if (news == News::cancelled) due_.cancelled.push_back({at, data});
    waiting_bytes_ -= data.size() + event_overhead_bytes;
    ++taken_;
  }
  return due_;
}

}  // namespace tactus
