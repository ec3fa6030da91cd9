#include "status/history.hpp"

#include <cmath>

namespace tactus {
namespace {

constexpr double trend_fades_in_seconds = 3;

template <class Counts>
Counts gains(const Counts& before, Counts after) noexcept {
  for (std::size_t index = 0; index < after.size(); ++index) after[index] -= before[index];
  return after;
}

void add_tick_times(History::Sample& sample, const Histogram& before, const Histogram& after) noexcept {
  const auto counts = gains(before.counts, after.counts);
  std::uint64_t steps = 0;
  for (std::size_t bucket = 0; bucket < counts.size(); ++bucket) {
    steps += counts[bucket];
    if (counts[bucket] > 0) sample.longest_tick_seconds = time_bounds[std::min(bucket, time_bounds.size() - 1)];
  }
  if (steps > 0) sample.mean_tick_seconds = (after.sum.seconds() - before.sum.seconds()) / static_cast<double>(steps);
}

}  // namespace

void History::add(const ServerStatus& status, Moment now) {
  const auto& after = status.counters;
  const auto before = std::exchange(counted_, after);
  const auto seconds = to_seconds(now.time - std::exchange(sampled_at_, now.time));
  next_due_ = now.time - next_due_ < interval ? next_due_ + interval : now.time + interval;
  follow_rooms(status, seconds);

  Sample sample{.number = ++sample_count_,
                .time = now.wall,
                .seconds = seconds,
                .rooms = status.rooms,
                .players = status.players,
                .load = status.highest_load,
                .silence_seconds = to_seconds(status.longest_silence),
                .elapsed_seconds = after.elapsed.seconds() - before.elapsed.seconds(),
                .overruns = gains(before.overruns.values, after.overruns.values),
                .ticks = after.ticks - before.ticks,
                .frames = after.client_frames - before.client_frames,
                .starved_frames = after.client_starved_frames - before.client_starved_frames,
                .bytes_sent = after.socket.out.bytes - before.socket.out.bytes,
                .refusals = gains(before.socket.refusals, after.socket.refusals),
                .disconnects = gains(before.disconnects, after.disconnects)};
  for (std::size_t cause = 0; cause < cause_names.size(); ++cause)
    sample.lost_seconds[cause] = after.lost.values[cause].seconds() - before.lost.values[cause].seconds();
  add_tick_times(sample, before.tick_duration, after.tick_duration);

  if (samples_.size() == max_samples) samples_.pop_front();
  samples_.push_back(sample);
}

void History::follow_rooms(const ServerStatus& status, double seconds) {
  const auto weight_of_past = std::exp(-seconds / trend_fades_in_seconds);
  const auto add = [&](double& sum, auto gain) {
    sum = weight_of_past * sum + std::max(static_cast<double>(gain), 0.0);
  };
  auto known = std::exchange(trends_, {});
  for (const auto& thread : status.threads) {
    for (const auto& line : thread.shard.rooms) {
      auto& trend = trends_[line.id] = known[line.id];
      const auto before = std::exchange(trend.latest, line);
      add(trend.run, line.ledger.run - before.ledger.run);
      add(trend.lost, line.ledger.lost - before.ledger.lost);
      add(trend.busy_seconds, to_seconds(line.record.busy - before.record.busy));
      add(trend.overruns, line.record.overruns - before.record.overruns);
      add(trend.frames, static_cast<std::int64_t>(line.record.frames - before.record.frames));
      add(trend.starved_frames, static_cast<std::int64_t>(line.record.starved_frames - before.record.starved_frames));
    }
  }
}

const History::RoomTrend* History::trend_of(std::uint64_t room) const {
  const auto found = trends_.find(room);
  return found != trends_.end() ? &found->second : nullptr;
}

}  // namespace tactus
