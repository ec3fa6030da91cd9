#include "telemetry/counters.hpp"

namespace tactus {
namespace {

template <class Value, std::size_t Size>
void add(std::array<Value, Size>& total, const std::array<Value, Size>& part) noexcept {
  for (std::size_t index = 0; index < Size; ++index) total[index] += part[index];
}

template <const auto& Bounds>
void add(HistogramOf<Bounds>& total, const HistogramOf<Bounds>& part) noexcept {
  add(total.counts, part.counts);
  total.sum += part.sum;
}

void add(Flow& total, const Flow& part) noexcept {
  total.datagrams += part.datagrams;
  total.bytes += part.bytes;
}

}  // namespace

Counters& Counters::operator+=(const Counters& other) noexcept {
  for (const auto flow : {&SocketCounters::in, &SocketCounters::out}) add(socket.*flow, other.socket.*flow);
  add(socket.drops.values, other.socket.drops.values);
  add(socket.refusals, other.socket.refusals);

  for (const auto count : {&Counters::ticks,
                           &Counters::catch_up_ticks,
                           &Counters::desyncs,
                           &Counters::state_captures,
                           &Counters::resumes,
                           &Counters::clamped_values,
                           &Counters::snapshots,
                           &Counters::deferred_snapshots,
                           &Counters::congested_snapshots,
                           &Counters::congested_clients,
                           &Counters::stale_presses,
                           &Counters::malformed_commands,
                           &Counters::dropped_posts,
                           &Counters::dropped_saves,
                           &Counters::failed_loads,
                           &Counters::rooms_caught_up,
                           &Counters::rooms_from_image,
                           &Counters::rooms_set_aside,
                           &Counters::room_moves,
                           &Counters::client_frames,
                           &Counters::client_starved_frames,
                           &Counters::client_dropped_frames,
                           &Counters::client_mispredictions,
                           &Counters::client_resimulated_steps}) {
    this->*count += other.*count;
  }
  for (const auto time : {&Counters::elapsed, &Counters::simulated, &Counters::paused, &Counters::pending}) {
    this->*time += other.*time;
  }
  for (const auto histogram : {&Counters::tick_duration, &Counters::tick_lateness, &Counters::client_delay,
                               &Counters::client_round_trip, &Counters::client_rollback_depth}) {
    add(this->*histogram, other.*histogram);
  }
  add(wake_lateness, other.wake_lateness);
  add(overruns.values, other.overruns.values);
  add(phases.values, other.phases.values);
  add(lost.values, other.lost.values);
  add(disconnects, other.disconnects);
  add(rooms_closed, other.rooms_closed);
  add(chat.values, other.chat.values);
  add(jobs, other.jobs);
  add(game, other.game);
  return *this;
}

}  // namespace tactus
