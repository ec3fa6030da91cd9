#include "runtime/shard_queues.hpp"

#include <algorithm>
#include <cassert>

namespace tactus {
namespace {

constexpr std::size_t admission_queue_size = 1024;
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

ShardQueues::ShardQueues(const Settings& settings, std::size_t thread, JobPool& jobs)
    : thread_{thread},
      jobs_{&jobs},
      admissions_{admission_queue_size},
      events_{event_queue_size},
      closed_rooms_{settings.max_rooms_of(thread) + spare_reports},
      desyncs_{desync_queue_size},
      recordings_{settings.max_rooms_of(thread) + spare_reports},
      captures_{settings.max_rooms_of(thread) + spare_reports},
      trace_{trace_queue_size} {}

void ShardQueues::tell(PlacementEvent event) {
  has_told_ = true;
  waiting_events_.push_back(std::move(event));
  pass_on_events();
}

void ShardQueues::pass_on_events() {
  while (!waiting_events_.empty() && events_.push(std::move(waiting_events_.front()))) waiting_events_.pop_front();
}

bool ShardQueues::end_turn() {
  pass_on_events();
  return std::exchange(has_told_, false);
}

std::size_t ShardQueues::room_capacity() {
  return std::min({closed_rooms_.free_slots(), recordings_.free_slots(), captures_.free_slots()});
}

void ShardQueues::report(RoomReport room) { push_to_kept_place(closed_rooms_, std::move(room)); }

void ShardQueues::record(std::shared_ptr<Recording> recording) {
  push_to_kept_place(recordings_, std::move(recording));
}

void ShardQueues::pack(std::shared_ptr<StateCapture> capture) { push_to_kept_place(captures_, std::move(capture)); }

}  // namespace tactus
