#pragma once

#include <tactus/harness.hpp>
#include <tactus/random.hpp>

#include "simulation/small_crowds.hpp"
#include "witness.hpp"

namespace tactus::simulator {

using namespace std::chrono_literals;

// What every kind of scenario draws from its seed.
class Dice {
 protected:
  explicit Dice(std::uint64_t seed) : random_{seed} {}

  template <class Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[random_.below(static_cast<std::uint32_t>(values.size()))];
  }
  template <class Range>
  auto& pick_from(Range& range) {
    return range[random_.below(static_cast<std::uint32_t>(range.size()))];
  }
  Duration draw_span(double least, double most) { return from_seconds(random_.between(least, most)); }

  HarnessOptions draw_server(std::uint64_t seed, World& world) {
    const auto hertz = pick({20U, 30U, 60U, 60U, 128U});
    world = {static_cast<double>(hertz), pick({0U, 5U, 20U, 20U, 150U}), random_.chance(0.5)};
    every_room_is_a_crowd = seed % 5 < 2;
    HarnessOptions options{.seed = seed, .wake_jitter = pick({0ms, 2ms})};
    options.first_tick = draw_start();
    options.first_sequence = draw_start();
    options.tick_threads = pick({1U, 2U, 2U, 4U});

    auto& server = options.server;
    server.mode = pick({Mode::snapshot, Mode::snapshot, Mode::lockstep});
    server.tick_rate = Rate{hertz};
    server.send_rate = Rate{pick({hertz, hertz, hertz / 2, 15U})};
    server.merge_catch_up = server.mode == Mode::snapshot && random_.chance(0.3);
    server.player_bytes_per_second = pick({8'000U, 256'000U, 256'000U});
    server.game_options = {{"things", std::to_string(world.things)}, {"views", world.has_views ? "1" : "0"}};
    server.max_datagram_bytes = pick({900U, 1200U});
    server.recover = random_.chance(0.5);
    server.checkpoint_interval = pick({1s, 5s});
    return options;
  }

  Link draw_link() {
    auto link = pick({Link::lan(), Link::broadband(), Link::wifi(), Link::bad(), Link::cellular()});
    if (random_.chance(0.3)) link.duplication = 0.2;
    if (random_.chance(0.3)) link.corruption = 0.05;
    if (random_.chance(0.1)) link.loss = 0.3;
    if (random_.chance(0.1)) link.latency = link.jitter = 300ms;
    if (random_.chance(0.1)) link.bytes_per_second = pick({8'000.0, 20'000.0});
    return link;
  }

  // On one, a handshake may take longer than any patience.
  static bool is_harsh(const Link& link) noexcept {
    return link.loss > 0.1 || link.latency > 100ms || link.mean_burst > 1 || link.silences_per_second > 0;
  }

  PlayerOptions draw_player(const Link& link) {
    PlayerOptions options{.link = link, .display_hz = pick({30.0, 60.0, 60.0, 144.0})};
    options.clock_speed = 1 + random_.between(-500e-6, 500e-6);
    options.client.network_thread = random_.chance(0.1);
    options.client.max_rollback = pick({0ms, 0ms, 100ms, 400ms, 400ms});
    options.client.input_delay = pick({0ms, 0ms, 0ms, 50ms});
    return options;
  }

  Random random_;

 private:
  std::int64_t draw_start() {
    return std::max<std::int64_t>((std::int64_t{1} << pick({0, 15, 16, 24, 32})) - random_.below(600), 0);
  }
};

}  // namespace tactus::simulator
