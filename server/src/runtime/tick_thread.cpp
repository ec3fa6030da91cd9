#include "runtime/tick_thread.hpp"

#include <fmt/core.h>

#include "platform/thread.hpp"
#include "shard/shard.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// Copying the status costs as much as a room's tick, and nobody reads it often.
constexpr Duration status_interval = 25ms;
constexpr Duration players_interval = 1s;
// With no room, how often the thread looks up to see whether it should stop.
constexpr Duration idle_wait = 50ms;
// How long a stopping server tries to tell its players.
constexpr Duration farewell_time = 500ms;

}  // namespace

TickThread::TickThread(const Settings& settings, std::size_t index, ThreadSocket socket, const Cgroup& cgroup,
                       SharedWork& shared)
    : settings_{&settings},
      index_{index},
      socket_{std::move(socket)},
      probe_{cgroup},
      queues_{settings, index, shared} {
  queues_.entering({}, 0, Clock::now());
}

void TickThread::run(const Orders& orders) {
  make_sleeps_exact();
  probe_.attach();
  Shard shard{*settings_, {probe_, socket_.datagrams(), queues_, queues_, queues_}, system_entropy(), index_};
  while (!orders.stopping) {
    if (orders.draining()) shard.drain(orders.drain_deadline);
    if (const auto deadline = take_turn(shard); deadline == TimePoint::max()) {
      socket_.wait_readable(idle_wait);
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
  const bool changed = queues_.end_turn();
  if (const auto now = Clock::now(); changed || now >= status_due_ || deadline == TimePoint::max()) {
    status_due_ = now + status_interval;
    shard.read_status(status_.draft());
    status_.draft().counters.socket.drops[Drop::send_failed] += socket_.send_drops();
    status_.publish();
    overloaded_ = shard.is_overloaded();
    if (now >= players_due_) {
      players_due_ = now + players_interval;
      shard.read_players(players_.draft());
      players_.publish();
    }
  }

  load_.store(shard.load(), std::memory_order_relaxed);
  drained_.store(shard.is_drained(), std::memory_order_relaxed);
  return deadline;
}

std::string TickThread::describe() const {
  const auto [since, room] = queues_.activity();
  return fmt::format("tick thread {} has been {} for {:.1f} s", index_ + 1,
                     room.view().empty() ? "held up" : "in room " + quote(room.view()),
                     to_seconds(Clock::now() - since));
}

}  // namespace tactus
