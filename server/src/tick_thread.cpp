#include "tick_thread.hpp"

#include <sys/prctl.h>

#include <csignal>
#include <ctime>

#include "shard.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t admission_queue_size = 1024;
constexpr std::size_t desync_queue_size = 256;
constexpr std::size_t spare_reports = 1000;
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

TickThread::TickThread(const Settings& settings, UdpSocket socket)
    : settings_{&settings},
      socket_{std::move(socket)},
      admissions_{admission_queue_size},
      closed_rooms_{settings.options.max_rooms + spare_reports},
      desyncs_{desync_queue_size},
      recordings_{settings.options.max_rooms + spare_reports},
      images_{settings.options.max_rooms + spare_reports} {
  activity_.publish({.since = Clock::now()});
}

void TickThread::run(const std::atomic<bool>& stopping) {
  prctl(PR_SET_TIMERSLACK, 1UL);  // the default would make every tick 50 µs late
  Shard shard{*settings_, *this, system_entropy()};
  const auto turn = [&] {
    const auto deadline = shard.turn();
    shard.read_status(status_.draft());
    socket_.add_drops(status_.draft().counters.door);
    status_.publish();
    return deadline;
  };

  while (!stopping) {
    if (const auto deadline = turn(); deadline == TimePoint::max()) {
      socket_.wait_readable(idle_wait);
    } else {
      sleep_until(deadline);
    }
  }

  shard.shut();
  const auto give_up = Clock::now() + farewell_time;
  for (auto deadline = turn(); !shard.has_told_everybody() && deadline < give_up; deadline = turn())
    sleep_until(deadline);
}

// Where every thread blocks SIGCONT, it stays pending from the moment that the process runs again. A handler, by
// contrast, might not have run yet.
bool TickThread::was_suspended() {
  sigset_t continued;
  sigemptyset(&continued);
  sigaddset(&continued, SIGCONT);
  const timespec no_wait{};
  return sigtimedwait(&continued, nullptr, &no_wait) == SIGCONT;
}

std::size_t TickThread::report_capacity() {
  return std::min({closed_rooms_.free_slots(), recordings_.free_slots(), images_.free_slots()});
}

void TickThread::report(RoomReport room) { push_to_kept_place(closed_rooms_, std::move(room)); }
void TickThread::record(std::shared_ptr<Recording> recording) { push_to_kept_place(recordings_, std::move(recording)); }
void TickThread::pack(std::shared_ptr<StateImage> image) { push_to_kept_place(images_, std::move(image)); }

}  // namespace tactus
