#include "rollback/event_matcher.hpp"

#include <algorithm>

namespace tactus {
namespace {

using News = EventQueue::News;

// In each list. An event beyond it is simply not predicted, and shows when it is verified.
constexpr std::size_t max_guesses = 1024;

}  // namespace

bool EventMatcher::add_verified(std::int64_t tick, const StepOutput& output) {
  while (!predicted_.empty() && predicted_.front().tick <= tick) predicted_.pop_front();
  for (const auto& event : output.events) {
    if (!is_for(event, player_)) continue;
    const auto data = output.view(event.text);
    const auto shown = event.delivery == Delivery::verified
                           ? shown_.end()
                           : std::ranges::find_if(shown_, [&](const Guess& one) { return is_same(one, tick, data); });
    const bool was_shown = shown != shown_.end();
    if (!queue_->add(tick, data, was_shown ? News::confirmed : News::happened)) return false;
    if (was_shown) shown_.erase(shown);
  }
  cancel_before(tick + 1 - window_ticks_);
  return true;
}

void EventMatcher::roll_back() noexcept {
  predicted_.clear();
  for (auto& shown : shown_) shown.is_current = false;
}

void EventMatcher::postpone(std::int64_t tick, std::int64_t sealed_actions) noexcept {
  for (auto& shown : shown_) {
    if (shown.actions > sealed_actions) shown.latest_tick = std::max(shown.latest_tick, tick);
  }
}

void EventMatcher::add_predicted(std::int64_t tick, const StepOutput& output, std::int64_t actions) {
  for (const auto& event : output.events) {
    if (is_for(event, player_) && event.delivery != Delivery::verified && predicted_.size() < max_guesses)
      predicted_.push_back({tick, std::string{output.view(event.text)}, actions});
  }
}

void EventMatcher::show_until(double tick) {
  for (; !predicted_.empty() && static_cast<double>(predicted_.front().tick) <= tick; predicted_.pop_front()) {
    auto& event = predicted_.front();
    event.is_current = true;
    const auto shown = std::ranges::find_if(
        shown_, [&](const Guess& one) { return !one.is_current && is_same(one, event.tick, event.data); });
    if (shown != shown_.end()) {
      *shown = std::move(event);  // so it follows a press that keeps missing its tick
    } else if (shown_.size() < max_guesses && queue_->add(event.tick, event.data, News::predicted)) {
      shown_.push_back(std::move(event));
    }
  }
}

void EventMatcher::cancel_all() {
  predicted_.clear();
  cancel_before(INT64_MAX);
}

// One that finds no place in the queue is cancelled later.
void EventMatcher::cancel_before(std::int64_t tick) {
  std::erase_if(shown_, [&](const Guess& one) {
    return one.latest_tick < tick && queue_->add(one.tick, one.data, News::cancelled);
  });
}

}  // namespace tactus
