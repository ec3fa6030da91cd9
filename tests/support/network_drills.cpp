#include "network_drills.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "swarm.hpp"

namespace tactus::testing {
namespace {

using namespace std::chrono_literals;
using Frames = std::vector<Viewing::Shown>;

constexpr double tick_hertz = 60;

Playout with_fixed_age(const Frames& frames, double age) {
  const auto starved = std::ranges::count_if(frames, [&](const auto& frame) { return frame.newest_age >= age; });
  return {age, static_cast<double>(starved) / static_cast<double>(frames.size())};
}

Playout as_played(const Frames& frames) {
  Playout played;
  for (std::size_t index = 1; index < frames.size(); ++index) {
    const auto& [before, frame] = std::pair{frames[index - 1], frames[index]};
    if (frame.starved) {
      ++played.starved;
    } else {
      played.age += frame.age;
      if (std::abs(frame.age - before.age) > 0.02 * to_seconds(frame.time - before.time)) ++played.uneven;
    }
  }
  const auto count = static_cast<double>(frames.size() - 1);
  return {played.age / (count - played.starved), played.starved / count, played.uneven / count};
}

double received_bytes(const Viewing& viewing) {
  return static_cast<double>(viewing.player.client().stats().bytes_received);
}

}  // namespace

Viewing::Viewing(const Setup& setup)
    : harness{GameType::of<swarm::Swarm>(),
              {.server = {.mode = setup.mode, .game_options = {{"wanderers", std::to_string(setup.movers)}}},
               .seed = setup.seed}},
      player{
          harness.join({.client = setup.client,
                        .link = setup.link,
                        .display_hz = 120,
                        .bot = true,
                        .on_frame = [this](Client& client, const Frame& frame, TimePoint) { note(client, frame); }})} {
  const auto tick = [this] { return harness.rooms().empty() ? 0 : harness.rooms().front().tick; };
  if (!harness.run_until([&] { return tick() > 0; })) throw std::runtime_error{"the room never opened"};
  origin_ = harness.now() - from_seconds(static_cast<double>(tick()) / tick_hertz);
  run_for(3s);
}

void Viewing::note(const Client& client, const Frame& frame) {
  if (client.state() != ClientState::playing || !origin_) return;
  const auto age_of = [&](double tick) { return to_seconds(harness.now() - *origin_) - tick / tick_hertz; };
  frames_.push_back({harness.now(), age_of(frame.render_tick()), age_of(static_cast<double>(frame.newest_tick())),
                     frame.starved(), client.stats().congested});
}

Frames Viewing::run_for(Duration span) {
  frames_.clear();
  harness.run_for(span);
  return std::exchange(frames_, {});
}

double mean_age(const Frames& frames) {
  double sum = 0;
  for (const auto& frame : frames) sum += frame.age;
  return sum / static_cast<double>(frames.size());
}

PlayoutTrial measure_playout(const Viewing::Setup& setup, Duration length) {
  const auto frames = Viewing{setup}.run_for(length);
  PlayoutTrial trial{as_played(frames), {HUGE_VAL}};
  for (int ms = 10; ms <= 600; ms += 2) {
    const auto fixed = with_fixed_age(frames, ms / 1000.0);
    if (fixed.cost() < trial.best_fixed.cost()) trial.best_fixed = fixed;
  }
  return trial;
}

Narrowing measure_narrowing(Mode mode, double kilobits, Duration queue, std::uint64_t seed) {
  const Link wide{.latency = 25ms};
  const auto narrowed = [&](double bytes_per_second) {
    return Link{.latency = wide.latency, .bytes_per_second = bytes_per_second, .queue = queue};
  };
  Viewing viewing{{.link = wide, .mode = mode, .movers = 150, .seed = seed}};
  viewing.run_for(20s);
  const auto normal = mean_age(viewing.run_for(2s));
  viewing.player.set_link(narrowed(500));
  viewing.run_for(2s);
  viewing.player.set_link(narrowed(125 * kilobits));
  viewing.run_for(13s);

  constexpr int seconds = 47;
  Narrowing result{.used_share = -received_bytes(viewing)};
  for (int second = 0; second < seconds; ++second) {
    const auto frames = viewing.run_for(1s);
    result.narrow_age += (mean_age(frames) - normal) / seconds;
    result.worst_second = std::max(result.worst_second, mean_age(frames) - normal);
    if (!frames.empty() && frames.back().congested) result.congested_share += 1.0 / seconds;
  }
  result.used_share = (result.used_share + received_bytes(viewing)) / (125 * kilobits * seconds);

  viewing.player.set_link(wide);
  viewing.run_for(10s);
  result.age_after = mean_age(viewing.run_for(500ms)) - normal;
  return result;
}

double measure_age_after_holds(Mode mode, Duration hold, int holds) {
  const Link good{.latency = 25ms};
  // This recording has its first chance, with room for all that waits, when the hold is over.
  std::string chances;
  for (int count = 0; count < 1000; ++count) chances += std::to_string(hold / 1ms) + "\n";
  const auto held = LinkTrace::parse(chances, chances);

  Viewing viewing{{.link = good, .mode = mode}};
  viewing.run_for(20s);
  const auto normal = mean_age(viewing.run_for(2s));
  for (int count = 0; count < holds; ++count) {
    if (count > 0) viewing.run_for(4s - hold);
    viewing.player.set_link({.latency = good.latency, .trace = &held});
    viewing.run_for(hold);
    viewing.player.set_link(good);
  }
  viewing.run_for(10s);
  return mean_age(viewing.run_for(500ms)) - normal;
}

double measure_down_bytes_per_second(const Viewing::Setup& setup) {
  Viewing viewing{setup};
  viewing.run_for(10s);
  const auto before = received_bytes(viewing);
  viewing.run_for(60s);
  return (received_bytes(viewing) - before) / 60;
}

}  // namespace tactus::testing
