#include "runtime/tick_thread.hpp"

#include <sys/prctl.h>

#include <ctime>

#include "shard/shard.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t admission_queue_size = 1024;
constexpr std::size_t desync_queue_size = 256;
constexpr std::size_t trace_queue_size = 4096;
constexpr std::size_t spare_reports = 1000;
// What a small one takes of a receive buffer, on loopback and with most network cards.
constexpr std::size_t kernel_bytes_per_datagram = 1024;
// Copying the status costs as much as a room's tick, and nobody reads it often.
constexpr Duration status_interval = 25ms;
// With no room, how often the thread looks up to see whether it should stop.
constexpr Duration idle_wait = 50ms;
// How long a stopping server tries to tell its players.
constexpr Duration farewell_time = 500ms;

// Clock is CLOCK_MONOTONIC. An absolute deadline cannot be stretched by a delay before the call.
void sleep_until(TimePoint deadline) noexcept {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(deadline.time_since_epoch());
  timespec time{};
  time.tv_sec = static_cast<std::time_t>(seconds.count());
  time.tv_nsec = static_cast<long>((deadline.time_since_epoch() - seconds).count());
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, nullptr);
}

template <class T>
void push_to_kept_place(SpscQueue<T>& queue, T value) {
  [[maybe_unused]] const bool taken = queue.push(std::move(value));
  assert(taken);
}

}  // namespace

TickThread::TickThread(const Settings& settings, std::size_t index, UdpSocket& socket, const Cgroup& cgroup,
                       JobPool& jobs)
    : settings_{&settings},
      index_{index},
      socket_{&socket},
      receive_capacity_{socket.receive_buffer_bytes() / kernel_bytes_per_datagram},
      jobs_{&jobs},
      probe_{cgroup},
      admissions_{admission_queue_size},
      closed_rooms_{settings.max_rooms_of(index) + spare_reports},
      ended_matches_{settings.max_rooms_of(index) + spare_reports},
      desyncs_{desync_queue_size},
      recordings_{settings.max_rooms_of(index) + spare_reports},
      images_{settings.max_rooms_of(index) + spare_reports},
      trace_{trace_queue_size} {
  activity_.publish({.since = Clock::now()});
}

void TickThread::run(const Orders& orders) {
  prctl(PR_SET_TIMERSLACK, 1UL);  // the default would make every tick 50 µs late
  probe_.attach();
  Shard shard{*settings_, *this, system_entropy(), index_};
  while (!orders.stopping) {
    if (const auto deadline = orders.drain_deadline.load(); deadline != TimePoint::max()) shard.drain(deadline);
    if (const auto deadline = take_turn(shard); deadline == TimePoint::max()) {
      socket_->wait_readable(idle_wait);
    } else {
      sleep_until(deadline);
    }
  }

  shard.shut();
  const auto give_up = Clock::now() + farewell_time;
  for (auto deadline = take_turn(shard); !shard.has_told_everybody() && deadline < give_up;
       deadline = take_turn(shard)) {
    sleep_until(deadline);
  }
}

TimePoint TickThread::take_turn(Shard& shard) {
  const auto deadline = shard.turn();
  const bool changed = std::exchange(tenancy_changes_, shard.tenancy_changes()) != shard.tenancy_changes();
  if (const auto now = Clock::now(); changed || now >= status_due_ || deadline == TimePoint::max()) {
    status_due_ = now + status_interval;
    shard.read_status(status_.draft());
    socket_->add_send_drops(status_.draft().counters.socket);
    status_.publish();
  }
  if (changed) {
    shard.read_tenancy(tenancy_.draft());
    tenancy_.publish();
  }
  load_.store(shard.load(), std::memory_order_relaxed);
  if (shard.is_drained()) drained_ = true;
  return deadline;
}

std::size_t TickThread::report_capacity() {
  return std::min(
      {closed_rooms_.free_slots(), ended_matches_.free_slots(), recordings_.free_slots(), images_.free_slots()});
}

void TickThread::report(RoomReport room) {
  if (room.name_is_spent) push_to_kept_place(ended_matches_, room_key(room.closed.room));
  push_to_kept_place(closed_rooms_, std::move(room));
}

void TickThread::record(std::shared_ptr<Recording> recording) { push_to_kept_place(recordings_, std::move(recording)); }
void TickThread::pack(std::shared_ptr<StateCapture> image) { push_to_kept_place(images_, std::move(image)); }

}  // namespace tactus
