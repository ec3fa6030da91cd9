#include "runtime/shard_queues.hpp"

#include <algorithm>
#include <cassert>

namespace tactus {
namespace {

constexpr std::size_t errand_queue_size = 1024;
constexpr std::size_t event_queue_size = 2048;
constexpr std::size_t desync_queue_size = 256;
constexpr std::size_t trace_queue_size = 4096;
constexpr std::size_t spare_reports = 1000;

template <class T>
void push_to_kept_place(SpscQueue<T>& queue, T value) {
  [[maybe_unused]] const bool taken = queue.push(std::move(value));
  assert(taken);
}

}  // namespace

ShardQueues::ShardQueues(const Settings& settings, std::size_t thread, SharedWork& shared)
    : thread_{thread},
      shared_{&shared},
      errands_{errand_queue_size},
      events_{event_queue_size},
      matches_{settings.max_rooms_of(thread) + spare_reports},
      desyncs_{desync_queue_size},
      recordings_{settings.max_rooms_of(thread) + spare_reports},
      captures_{settings.max_rooms_of(thread) + spare_reports},
      images_{2 * (settings.max_rooms_of(thread) + spare_reports)},
      trace_{trace_queue_size} {}

bool ShardQueues::admit(Admission&& admission) {
  pass_on_orders();
  return waiting_orders_.empty() && errands_.push(std::move(admission));
}

void ShardQueues::order(RoomOrder order) {
  waiting_orders_.push_back(std::move(order));
  pass_on_orders();
}

void ShardQueues::pass_on_orders() {
  while (!waiting_orders_.empty() && errands_.push(std::move(waiting_orders_.front()))) waiting_orders_.pop_front();
}

std::optional<PlacementEvent> ShardQueues::next_event() {
  pass_on_orders();
  return events_.pop();
}

// Somebody is waiting for all but news of seats, which the coordinator reads before it next decides anything.
void ShardQueues::tell(PlacementEvent event) {
  using enum PlacementEvent::Kind;
  const bool is_awaited = event.kind != arrived && event.kind != left;
  if (event.kind == room_closed) shared_->room_closed.post();
  has_told_ = true;
  waiting_events_.push_back(std::move(event));
  pass_on_events();
  if (is_awaited) shared_->wake_coordinator();
}

void ShardQueues::pass_on_events() {
  while (!waiting_events_.empty() && events_.push(std::move(waiting_events_.front()))) waiting_events_.pop_front();
}

bool ShardQueues::end_turn() {
  pass_on_events();
  return std::exchange(has_told_, false);
}

std::size_t ShardQueues::room_capacity() {
  if (shared_->hooks_waiting > spare_reports || shared_->unwritten_images > spare_reports) return 0;
  return std::min({matches_.free_slots(), recordings_.free_slots(), captures_.free_slots(), images_.free_slots() / 2});
}

void ShardQueues::track(std::shared_ptr<TrackedMatch> match) { push_to_kept_place(matches_, std::move(match)); }

void ShardQueues::record(std::shared_ptr<Recording> recording) {
  push_to_kept_place(recordings_, std::move(recording));
}

void ShardQueues::pack(std::shared_ptr<StateCapture> capture) { push_to_kept_place(captures_, std::move(capture)); }

void ShardQueues::store(std::shared_ptr<RoomCapture> capture) {
  push_to_kept_place(images_, std::move(capture));
  shared_->image_work.post();
}

}  // namespace tactus
